export const refusals = {
  unit_not_found: 'Introuvable : {{kind}} {{id}}.',
  task_not_found: 'Il n’y a pas de tâche {{id}} ; `vigie tasks` en donne la liste.',
  task_done: 'Cette tâche est terminée ; pour la rouvrir, écrivez à son agent ou demandez des modifications.',
  task_abandoned: 'Cette tâche a été abandonnée ; lancez-en une nouvelle.',
  task_not_queued: 'Cette tâche a déjà démarré.',
  task_not_started: 'Cette tâche n’a pas démarré ; démarrez-la ou abandonnez-la.',
  task_not_finished: 'Cette tâche n’a pas fini ; envoyez plutôt un message à son agent.',
  task_has_no_session: 'Cette tâche n’a pas de session ; reprenez-la d’abord.',
  ask_not_found: 'Il n’y a pas de demande {{id}} ; `vigie inbox` liste celles qui sont ouvertes.',
  ask_stale: 'Ceci a changé depuis votre lecture ; relisez-le.',
  ask_already_answered: 'C’est déjà réglé ({{why}}, {{endedAt}}) : {{answer}}',
  ask_already_closed: 'Cette demande s’est fermée {{endedAt}} : {{why}}.',
  ask_still_open: 'Cette demande est déjà ouverte.',
  ask_pr_replaced: 'Impossible de la rouvrir : sa branche a maintenant une autre PR.',
  ask_not_reopenable:
    'Impossible de la rouvrir : elle a reçu sa réponse dans Vigie, n’est pas encore réglée, ou est close depuis trop longtemps.',
  ask_in_terminal: 'On ne peut y répondre que dans le terminal de l’agent.',
  ask_close_only: 'Il n’y a plus rien à répondre ici ; fermez la demande.',
  ask_unknown_answer: 'Les réponses possibles sont : {{answers}}.',
  ask_needs_answer: 'Il n’y a pas de réponse par défaut ; donnez-en une.',
  message_settled: 'Le message {{id}} n’est ni en attente ni en échec, et ne peut plus changer.',
  message_on_its_way: 'Ce message est déjà parti vers l’agent ; envoyez plutôt un rectificatif.',
  message_not_failed: 'Seul un message en échec peut être renvoyé.',
  message_too_large:
    'Ce texte dépasse la limite de {{limit}} octets par message (limits.messageBytes) ; mettez-le dans un fichier et indiquez celui-ci.',
  prompt_too_large:
    '{{agent}} reçoit son prompt dans une variable d’au plus {{limit}} octets ; mettez le reste dans un fichier et indiquez celui-ci.',
  pr_not_found: 'Cette tâche n’a pas de PR {{id}}.',
  merge_under_way: 'Une fusion est en cours ; réessayez dans un instant.',
  merge_refused: 'Fusion non effectuée. {{why}}',
  adopted_read_only: 'Vigie ne fait que lire une session adoptée ; utilisez son terminal, ou relancez-la sous Vigie.',
  adopted_still_running: 'Cette session tourne encore hors de Vigie ; quittez-la, puis relancez-la.',
  adopt_subagent: '{{path}} est la transcription d’un sous-agent ; adoptez celle de son parent.',
  adopt_no_conversation: '{{path}} ne contient pas encore de conversation ; adoptez-la après son premier tour.',
  adopt_folder_gone: 'Le dossier de la session, {{path}}, a disparu ; rétablissez-le, puis réessayez.',
  agent_unknown:
    'Aucun agent ne s’appelle {{agent}} ; choisissez parmi {{known}}, ou ajoutez-le sous `agents` dans config.yaml.',
  agent_settings_unread:
    '{{agent}} n’a pas pu lire ses réglages ; corrigez ce qu’il signale ou mettez-le à jour, puis réessayez :\n{{output}}',
  agent_missing:
    'L’agent {{agent}} est introuvable ({{command}}) ; installez-le, ou définissez `agents.{{agent}}.command` dans config.yaml.',
  agent_cannot_plan: '{{agent}} n’a pas de mode plan ; lancez-le sans plan.',
  agent_has_no_autonomy:
    'Vigie ne peut pas régler l’autonomie de {{agent}} ; mettez ses options dans sa commande, dans config.yaml.',
  agent_has_no_model:
    'Vigie ne peut pas choisir le modèle de {{agent}} ; mettez son option dans sa commande, dans config.yaml.',
  repo_not_found:
    'Aucun dépôt ne s’appelle {{name}} ; `vigie repo list` les affiche, et `vigie repo add CHEMIN` en ajoute un.',
  repo_name_taken: 'Le nom {{name}} est pris par {{path}} ; choisissez-en un autre avec --name.',
  repo_already_added: '{{path}} est déjà ajouté, sous le nom {{name}}.',
  repo_in_use: '{{name}} a des tâches non terminées ; acceptez-les ou abandonnez-les d’abord.',
  path_not_absolute: '{{path}} n’est pas un chemin absolu ; donnez le chemin complet.',
  file_not_found: 'Il n’y a pas de fichier {{path}} ; seuls des fichiers existants se livrent, pas des dossiers.',
  request_too_large: 'Cette requête dépasse la limite de {{limit}} octets (limits.requestBytes).',
  route_not_found: 'Il n’y a pas de route {{route}} ; /api/openapi.json en donne la liste.',
  unauthorized:
    'Il faut un jeton valide ; exécutez `vigie` pour obtenir un lien, ou envoyez celui de server.json comme jeton Bearer.',
  forbidden_for_person: 'Seul un agent fait des rapports, depuis la session de sa tâche.',
  forbidden_for_role: 'Votre rôle ne le permet pas.',
  foreign_origin:
    'Les requêtes de ou vers {{origin}} sont refusées ; si cette adresse est celle de Vigie, indiquez-la comme `publicUrl` dans config.yaml.',
  storage_full:
    'Le disque qui contient {{place}} est plein, rien n’a donc été enregistré ; libérez de la place, puis réessayez.',
  storage_locked:
    'Un autre programme a verrouillé {{place}}, rien n’a donc été enregistré ; fermez-le ou terminez sa transaction, puis réessayez.',
  storage_failing:
    'Impossible d’écrire dans {{place}}, rien n’a donc été enregistré ; vérifiez son disque, votre quota et `ulimit -f`, puis réessayez.',
  fault: 'Vigie a rencontré une erreur inattendue ({{error}}) ; les détails sont dans ses logs.',
}
