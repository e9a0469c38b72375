export const terminalWords = {
  terminal: {
    title: 'Terminal',
    standingBack: 'Votre présence compte jusqu’à {{time}}',
    connecting: 'Connexion…',
    reconnecting: 'Connexion perdue. Nouvel essai…',
    leave: 'quitter le terminal',
    notForViewers: 'La lecture seule ne permet pas d’ouvrir un terminal',
    backToTask: 'Retour à la tâche',
    keyBar: 'Touches du terminal',
    backTab: '⇧Tab',
    keys: {
      escape: 'Échap',
      tab: 'Tab',
      backTab: 'Maj+Tab',
      ctrl: 'Ctrl',
      left: 'Gauche',
      down: 'Bas',
      up: 'Haut',
      right: 'Droite',
    },
  },
}
