export const github = {
  github_token_missing:
    '{{host}} のトークンがありません。`gh auth login --hostname {{host}}` を実行するか、{{variables}} を設定して Vigie を再起動してください。',
  github_token_refused:
    '{{host}} が {{variable}} のトークンを拒否しました。有効なトークンを設定して Vigie を再起動してください。',
  github_login_refused:
    '{{host}} が gh のトークンを拒否しました。`gh auth login --hostname {{host}}` を実行してください。',
  github_rate_limited: '{{host}} のレート制限に達しました。{{retryAt}} まで待ってから続行します。',
  github_unreachable:
    '{{host}} に接続できません（{{cause}}）。ネットワークとステータスページを確認して再試行してください。',
  github_timed_out:
    '{{host}} が時間内に応答しませんでした。ネットワークとステータスページを確認して再試行してください。',
  github_reply_unreadable:
    '{{host}} の応答が GitHub API のものではありません。プロキシと config.yaml の `github.hosts` を確認してください。',
  github_query_failed:
    '{{host}} が応答できませんでした。トークンの権限とステータスページを確認してください: {{message}}',
  github_git_unreachable:
    'Git が {{host}} に接続できません。ネットワークと git の認証情報（`gh auth setup-git` または SSH 鍵）を確認してください:\n{{output}}',
  github_merge_pending: '{{host}} がマージを処理中です。少し待ってから PR を確認してください。',
  github_pr_not_shown:
    '{{host}} に {{branch}} の PR がありますが、まだ表示されません。少し待ってから再試行してください。',
  github_host_unknown: '{{host}} は未登録の GitHub ホストです。config.yaml の `github.hosts` に追加してください。',
  github_repo_missing:
    '{{repo}} が存在しないか、このトークンでは参照できません。リモートとトークンの権限を確認してください。',
  github_missing: '{{repo}}#{{number}} が存在しないか、このトークンでは参照できません。番号と権限を確認してください。',
  github_push_diverged:
    '{{remote}} の {{branch}} に、ここからプッシュしていないコミットがあります。ブランチにプルしてから再試行してください。',
  github_open_refused:
    'GitHub が {{branch}} の PR 作成を拒否しました。次の問題を解消して再試行してください: {{message}}',
  github_describe_refused: 'GitHub が PR の説明の変更を拒否しました: {{message}}',
  github_close_refused: 'GitHub が PR のクローズを拒否しました。次の問題を解消して再試行してください: {{message}}',
  github_merge_refused: 'GitHub が PR のマージを拒否しました。次の問題を解消して再度マージしてください: {{message}}',
  github_pr_closed: 'PR はクローズされています。GitHub で再オープンしてから再度マージしてください。',
  github_pr_draft: 'PR はドラフトです。レビュー可能にしてから再度マージしてください。',
  github_pr_stacked: 'この PR をマージすると、スタックの下の PR もマージされます。先にそれらをマージしてください。',
  github_conflicts:
    'ブランチが {{base}} とコンフリクトしています。エージェントに {{base}} のマージと解消を依頼してください。',
  github_method_not_allowed:
    '{{repo}} ではマージ方法「{{method}}」を使えません。GitHub で許可するか、config.yaml で別の方法を選んでください。',
}
