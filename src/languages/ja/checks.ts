export const checks = {
  check_failed: '{{name}}: {{detail}}{{output}}',
  check_commits: 'タスクのブランチに {{count}} 件のコミットがあります。',
  check_already_merged: 'タスクのコミットはすでにベースに含まれています。',
  check_files_delivered: '{{count}} 件のファイルが提出されています。',
  check_no_deliverable:
    'コミットも提出ファイルもありません。要約は成果物になりません。作業をコミットするか、ファイルを提出してください。',
  check_clean: 'ワークツリーはクリーンです。',
  check_dirty: 'ワークツリーに未コミットの変更があります: {{paths}}。コミットするか取り除いてください。',
  check_off_branch: 'ワークツリーがタスクのブランチにありません。コミットとともに元のブランチに戻してください。',
  check_files_intact: 'すべての提出ファイルがハッシュと一致します。',
  check_files_changed: '提出後に変更されたファイルがあります: {{names}}。再提出してください。',
  check_no_verify: 'リポジトリに `verify` コマンドがないため、チェックは実行されていません。',
  check_verify_not_run: '別のチェックが失敗したため、`{{command}}` は実行されていません。',
  check_verify_passed: '`{{command}}` は {{commit}} で成功しました。',
  check_verify_failed: '`{{command}}` は {{commit}} で失敗しました。修正してコミットしてください。',
  check_verify_timed_out:
    '`{{command}}` は {{commit}} でタイムアウトしました。最後まで終わるようにしてコミットしてください。',
  check_verify_other_commit:
    '`{{command}}` を {{commit}} で実行中にブランチが進みました。最後のコミットの後に完了を報告してください。',
}
