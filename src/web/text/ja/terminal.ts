export const terminalWords = {
  terminal: {
    title: 'ターミナル',
    standingBack: '{{time}} まで在席として扱われます',
    connecting: '接続中…',
    reconnecting: '接続されていません。再試行中…',
    leave: 'ターミナルから移動',
    notForViewers: '閲覧者はターミナルを開けません',
    backToTask: 'タスクに戻る',
    keyBar: 'ターミナルのキー',
    backTab: '⇧Tab',
    keys: {
      escape: 'Esc',
      tab: 'Tab',
      backTab: 'Shift+Tab',
      ctrl: 'Ctrl',
      left: '左',
      down: '下',
      up: '上',
      right: '右',
    },
  },
}
