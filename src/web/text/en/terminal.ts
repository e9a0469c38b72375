export const terminalWords = {
  terminal: {
    title: 'Terminal',
    standingBack: 'You count as present until {{time}}',
    connecting: 'Connecting…',
    reconnecting: 'Not connected. Trying again…',
    leave: 'leave the terminal',
    notForViewers: 'A viewer cannot open a terminal',
    backToTask: 'Back to the task',
    keyBar: 'Terminal keys',
    backTab: '⇧Tab',
    keys: {
      escape: 'Esc',
      tab: 'Tab',
      backTab: 'Shift+Tab',
      ctrl: 'Ctrl',
      left: 'Left',
      down: 'Down',
      up: 'Up',
      right: 'Right',
    },
  },
} as const
