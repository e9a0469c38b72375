export const nodes = {
  node_not_found: 'ノード {{name}} はありません。`vigie nodes` で一覧を確認できます。',
  node_alone:
    'このワークスペースは SQLite のため、ほかのノードはありません。共有するには "database" を設定してください。',
  node_unreachable: 'ノード {{name}} が {{url}} で応答しません。稼働状況と "nodeUrl" を確認してください。',
  node_in_use: 'ノード {{name}} は稼働中か、未完了の作業があります。先にドレインし、作業を終えて停止してください。',
  repo_needs_remote:
    '{{name}} はほかのノードにもあり、ブランチはリモート経由で受け渡されます。リモートのあるクローンを追加してください。',
  repo_not_on_node:
    'ノード {{host}} に {{name}} のクローンがありません。そのノードで `vigie repo add` を実行してください。',
  branch_cannot_travel:
    '{{root}} のクローンにリモートがないため、{{branch}} をほかのノードに渡せません。リモートを追加してください。',
  task_on_other_node:
    'セッションはノード {{name}} にあります。ページでターミナルを開くか、そのノードで `vigie attach` を実行してください。',
  task_host_reachable: 'ホストが応答しているため、別のノードでは開始しません。再開してください。',
  task_not_movable: '別のノードで開始できるのは、専用のワークツリーを持ち、親のない未完了のタスクだけです。',
  task_no_other_node: 'リポジトリとエージェントがそろったノードがほかにありません。先にどれかに追加してください。',
  why_host_unreachable: '{{silentAt}} からホストに接続できません',
  why_started_elsewhere: '別のノードで {{id}} として再度開始',
  notice_host_unreachable:
    '{{silentAt}} からホスト {{host}} に接続できません。回答とメッセージは復旧まで保持されます。',
  journal_placed: '{{host}} に配置',
  journal_host_silent: '{{host}} の応答が停止',
  journal_host_back: '{{host}} が復旧',
  journal_node_joined: 'ノード {{name}} が参加',
  journal_node_drained: 'ノード {{name}} が新規タスクの受付を停止',
  journal_node_opened: 'ノード {{name}} が新規タスクの受付を再開',
  journal_node_removed: 'ノード {{name}} を削除',
}
