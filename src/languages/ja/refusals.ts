export const refusals = {
  unit_not_found: '{{kind}} {{id}} はありません。',
  task_not_found: 'タスク {{id}} はありません。`vigie tasks` で一覧を確認できます。',
  task_done: 'このタスクは完了しています。エージェントにメッセージを送るか修正を依頼すると、再オープンされます。',
  task_abandoned: 'このタスクは中止されています。新しいタスクを起動してください。',
  task_not_queued: 'このタスクはすでに開始しています。',
  task_not_started: 'このタスクは開始していません。開始するか中止してください。',
  task_not_finished: 'このタスクはまだ完了報告前です。エージェントにメッセージを送ってください。',
  task_has_no_session: 'このタスクにはセッションがありません。先に再開してください。',
  ask_not_found: '依頼 {{id}} はありません。未対応の依頼は `vigie inbox` で確認できます。',
  ask_stale: '表示後に内容が変わりました。もう一度確認してください。',
  ask_already_answered: 'すでに対応済みです（{{endedAt}}、{{why}}）: {{answer}}',
  ask_already_closed: 'この依頼は {{endedAt}} に終了しました（{{why}}）。',
  ask_still_open: 'この依頼はすでにオープンです。',
  ask_pr_replaced: 'このブランチには別の PR があるため、この依頼は再オープンできません。',
  ask_not_reopenable:
    '再オープンできません。Vigie で回答済みか、まだ確定していないか、終了から時間が経ちすぎています。',
  ask_in_terminal: 'エージェントのターミナルでのみ回答できます。',
  ask_close_only: '回答できることはもうありません。クローズしてください。',
  ask_unknown_answer: '次のいずれかで回答してください: {{answers}}',
  ask_needs_answer: '既定の回答はありません。回答を指定してください。',
  message_settled: 'メッセージ {{id}} は待機中でも失敗でもないため、変更できません。',
  message_on_its_way: 'このメッセージはすでに送信されています。訂正のメッセージを送ってください。',
  message_not_failed: '再試行できるのは失敗したメッセージだけです。',
  message_too_large:
    'メッセージの上限 {{limit}} バイト（limits.messageBytes）を超えています。ファイルに保存して、そのファイル名を伝えてください。',
  prompt_too_large:
    '{{agent}} のプロンプトは環境変数で渡すため、{{limit}} バイトまでです。残りはファイルに保存して、そのファイル名を伝えてください。',
  pr_not_found: 'このタスクに PR {{id}} はありません。',
  merge_under_way: 'マージが進行中です。少し待ってから再試行してください。',
  merge_refused: 'マージされませんでした。{{why}}',
  adopted_read_only: '取り込んだセッションは読み取り専用です。元のターミナルを使うか、Vigie で再起動してください。',
  adopted_still_running: 'このセッションは Vigie の外でまだ動いています。終了してから再起動してください。',
  adopt_subagent: '{{path}} はサブエージェントのトランスクリプトです。親のものを取り込んでください。',
  adopt_no_conversation: '{{path}} にはまだ会話がありません。最初のターンの後に取り込んでください。',
  adopt_folder_gone: 'セッションのフォルダー {{path}} がありません。元に戻してから再試行してください。',
  agent_unknown:
    '{{agent}} というエージェントはありません。{{known}} から選ぶか、config.yaml の `agents` に追加してください。',
  agent_settings_unread:
    '{{agent}} が設定を読み出せませんでした。次の問題を解消するか更新して、再試行してください:\n{{output}}',
  agent_missing:
    'エージェント {{agent}} が見つかりません（{{command}}）。インストールするか、config.yaml の `agents.{{agent}}.command` を設定してください。',
  agent_cannot_plan: '{{agent}} には計画モードがありません。計画なしで起動してください。',
  agent_has_no_autonomy:
    'Vigie からは {{agent}} の自律度を設定できません。config.yaml のコマンドにフラグを指定してください。',
  agent_has_no_model: 'Vigie からは {{agent}} のモデルを選べません。config.yaml のコマンドにフラグを指定してください。',
  repo_not_found:
    '{{name}} というリポジトリはありません。`vigie repo list` で確認し、`vigie repo add PATH` で追加できます。',
  repo_name_taken: '名前 {{name}} は {{path}} で使われています。--name で別の名前を指定してください。',
  repo_already_added: '{{path}} は {{name}} として追加済みです。',
  repo_in_use: '{{name}} には終了していないタスクがあります。先に受け入れるか中止してください。',
  path_not_absolute: '{{path}} は絶対パスではありません。フルパスを指定してください。',
  file_not_found: 'ファイル {{path}} がありません。提出できるのは存在するファイルだけで、フォルダーは提出できません。',
  request_too_large: 'リクエストが上限の {{limit}} バイト（limits.requestBytes）を超えています。',
  route_not_found: 'ルート {{route}} はありません。一覧は /api/openapi.json にあります。',
  unauthorized:
    '有効なトークンが必要です。`vigie` を実行してリンクを取得するか、server.json のトークンを Bearer トークンとして送ってください。',
  forbidden_for_person: '報告できるのは、タスクのセッション内のエージェントだけです。',
  forbidden_for_role: 'あなたのロールではこの操作はできません。',
  foreign_origin:
    '{{origin}} とのリクエストは拒否されます。これが Vigie のアドレスであれば、config.yaml の `publicUrl` に設定してください。',
  storage_full: '{{place}} のあるディスクが満杯のため、何も保存されませんでした。空きを作ってから再試行してください。',
  storage_locked:
    '別のプログラムが {{place}} をロックしているため、何も保存されませんでした。そのプログラムかトランザクションを終了してから再試行してください。',
  storage_failing:
    '{{place}} に書き込めないため、何も保存されませんでした。ディスク、クォータ、`ulimit -f` を確認してから再試行してください。',
  fault: '予期しないエラーが発生しました（{{error}}）。詳細はログを確認してください。',
}
