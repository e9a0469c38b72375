export const waves = {
  name_commit_queue: 'コミットキュー',
  ask_validate_ticket: '{{repo}} の {{id}} を承認: {{subject}}',
  ask_validate_ticket_text: '{{message}}\n\n{{count}} 件のパス: {{paths}}',
  ask_wave_stopped: 'ウェーブが停止しました',
  ask_wave_stopped_at: 'ウェーブが {{repo}} の {{id}} で停止しました',
  ask_wave_stopped_at_pin: 'ウェーブが {{repo}} での {{id}} のピン留めで停止しました',
  ask_review_tickets: '認定済み: {{count}} 件のチケットをレビュー',
  ended_nothing_to_commit: 'コミット対象なし',
  checkout_not_shared:
    '{{name}} は共有チェックアウトではありません。.vigie.yaml に `checkout: shared` をコミットしてください。',
  checkout_none_shared:
    '共有チェックアウトのリポジトリがありません。いずれかの .vigie.yaml に `checkout: shared` をコミットしてください。',
  checkout_which: '共有チェックアウトが複数あります。{{names}} から 1 つ指定するか、そのフォルダーで実行してください。',
  checkout_has_tickets:
    '{{name}} の作業がコミットキューにあります。ウェーブを実行するか、チケットを取り下げてください。',
  worktree_kept_shared: '共有チェックアウトのため、Vigie は何も削除しません。',
  pins_in_circle:
    'リポジトリのピン留めが循環しています（{{repos}}）。.vigie.yaml の `pins` から 1 つ削除してください。',
  pin_unknown_repo: '`pins` の {{name}} は登録されていないリポジトリです。追加するか、.vigie.yaml を修正してください。',
  queue_full: 'コミットキューが上限の {{limit}} 件に達しています。次のウェーブの後に再提出してください。',
  ticket_too_many_paths: 'チケットのパスは {{limit}} 件（limits.ticketPaths）までです。分割してください。',
  ticket_path_outside: '{{path}} はリポジトリ {{root}} の外にあります。リポジトリ内のファイルだけを指定してください。',
  ticket_path_in_git: '{{path}} はコミット対象外の .git 内にあります。外してください。',
  ticket_path_is_folder: '{{path}} はフォルダーです。ファイルを 1 つずつ指定してください。',
  ticket_path_shared: '{{path}} は共有ファイルで、ウェーブが自動でコミットします。外してください。',
  ticket_path_frozen:
    '{{path}} はチケット {{id}} で凍結されています。外すか、そのチケットのコミットか取り下げの後に提出してください。',
  ticket_paths_unchanged:
    '次のパスには変更がありません: {{paths}}。追加、変更、削除したファイルだけを指定してください。グロブやフォルダーは展開されません。',
  ticket_paths_ignored: '次のファイルは Git に無視されています: {{paths}}。外すか、.gitignore を変更してください。',
  ticket_paths_missing: '次のパスも一緒に変更されるため、指定に加えてください: {{paths}}',
  ticket_not_found: 'チケット {{id}} はありません。`vigie tickets` で一覧を確認できます。',
  ticket_committed: '{{id}} はコミット済みです。変更するには別のチケットを提出してください。',
  ticket_in_wave: 'ウェーブが {{id}} をコミット中です。結果を待ってください。',
  ticket_dependency_gone: '{{id}} はコミットされずにキューを離れたため、依存先にできません。外してください。',
  ticket_check_failed: '`{{command}}` が失敗しました。修正して再試行してください。\n{{output}}',
  ticket_check_timed_out:
    '`{{command}}` がタイムアウトしました。最後まで終わるようにして再試行してください。\n{{output}}',
  withdrawn_by_depositor: '提出者が取り下げました。',
  withdrawn_by_other: '人が取り下げました。{{words}}',
  withdrawn_by_manager: 'マネージャーが取り下げました。{{words}}',
  withdrawn_with_dependency: '依存先の {{id}} がコミットされずにキューを離れました。',
  withdrawn_task_abandoned: 'タスクが中止されました。',
  withdrawn_not_validated: '承認されませんでした。{{words}}',
  shared_not_shared: '{{path}} は共有ファイルではありません。.vigie.yaml の `sharedFiles`: {{paths}}',
  shared_not_a_file: '{{path}} はリンクかフォルダーのため、Vigie は書き込みません。通常のファイルにしてください。',
  shared_unwritable: '{{path}} に書き込めません（{{reason}}）。解消して再試行してください。',
  shared_nothing_unknown: '{{path}} に未記録の行はありません。追記するテキストを指定してください。',
  shared_too_many_entries: '{{limit}} 件のエントリーがウェーブを待っています。ウェーブの後に追記してください。',
  restore_commit_unknown: '{{commit}} は {{name}} のコミットではありません。`git log` で確認してください。',
  restore_nothing: 'これらのパスはすでに {{commit}} の時点と同じです。より前のコミットか、別のパスを選んでください。',
  restore_would_lose: '復元すると {{paths}} の未コミットの変更が失われます。先にコミットするか破棄してください。',
  push_no_remote: '{{name}} にはプッシュ先のリモートがありません。`git remote add` で追加してください。',
  wave_not_needed:
    '凍結パスやピン留めを待つ作業がないため、ウェーブは不要です。急ぎであることは実行の理由になりません。',
  wave_detached: '想定外の HEAD: {{root}} はどのブランチにもありません。ブランチに戻してください。',
  wave_other_branch: '想定外の HEAD: {{root}} は {{branch}} ではなく {{found}} にあります。元に戻してください。',
  wave_operation: '想定外の HEAD: {{root}} で {{operation}} が進行中です。完了するか中止してください。',
  wave_head_moved:
    '想定外の HEAD: ウェーブ中に {{root}} が {{expected}} から {{found}} に動きました。原因を確認して再試行してください。',
  wave_history_rewritten:
    '想定外の HEAD: チケット提出時の {{commit}} がブランチにありません。元に戻すか、チケットを取り下げて再提出してください。',
  wave_paths_committed:
    '想定外の HEAD: 提出後のコミットが {{paths}} を変更しました。取り消すか、チケットを取り下げて再提出してください。',
  wave_changed_by_anybody:
    '提出後に凍結パスが変更されました: {{paths}}。元に戻すか、チケットを取り下げて再提出してください。',
  wave_changed_by_hooks:
    'チェックかフックが {{paths}} を変更しました。変更しないようにするか、チケットを取り下げて再提出してください。',
  wave_outside_list:
    'チケットにないパスもコミットされてしまいます: {{paths}}。チェックやフックがステージしないようにしてください。',
  wave_hook_failed: '{{hook}} フックがコミットを拒否しました。修正して再試行してください。\n{{output}}',
  wave_unknown_lines:
    '{{path}} に誰も記録していない行があります。削除するか、`vigie tickets record {{path}} --repo {{repo}}` で記録してください。\n{{items}}',
  wave_own_file_changed:
    '{{path}} はウェーブ専用ですが、手動で変更されています。変更を取り消すか、コミットしてください。',
  wave_index_locked:
    '別のプロセスが {{lock}} を保持しています。Vigie は削除しません。git が動いていなければ、手動で削除して再試行してください。',
  wave_commit_gone:
    'コミット {{commit}} が作成時のままブランチに残っていません。フックを確認して再試行するか、チケットを取り下げて再提出してください。',
  trigger_declared: '人の指示',
  trigger_schedule: '予定どおりの終業',
  trigger_manager_replaced: 'マネージャーの交代前',
  trigger_still_holds: '停止したウェーブの実行理由が継続',
  trigger_frozen_path: 'タスク {{task}} が、{{ticket}} で凍結中の {{path}} を待機',
  trigger_pin_owed: '{{repo}} で {{on}} のピン留めが未実施',
  trigger_pin_awaited: '{{id}} に {{other}} のピン留めが必要',
  journal_ticket_deposited: '{{id}} を提出: {{subject}}',
  journal_ticket_checking: '{{id}} をチェック中',
  journal_ticket_validating: '{{id}} は承認待ち',
  journal_ticket_queued: '{{id}} をキューに追加',
  journal_ticket_committed: '{{id}} を {{repo}} にコミット',
  journal_ticket_withdrawn: '{{id}} を取り下げ',
  journal_ticket_refused: '{{id}} を却下',
  journal_entry_recorded: '{{repo}} の {{path}} にエントリーを記録',
  journal_change_reserved: '{{id}} を予約',
  journal_wave_requested: 'ウェーブを予定: {{trigger}}',
  journal_wave_started: '{{id}} を開始: {{trigger}}',
  journal_wave_ended: '{{id}} が {{count}} 件のコミットを作成',
  journal_pushed: '{{repo}} の {{branch}} を {{remote}} にプッシュ',
  journal_call_refused: '共有チェックアウトでツール呼び出しを拒否',
  check_tickets: 'キュー内またはコミット済みのチケットが {{count}} 件あります。',
  check_no_ticket:
    'チケットも提出ファイルもありません。要約は成果物になりません。チケットかファイルを提出してください。',
  check_tickets_intact: 'すべてのチケットがハッシュと一致します。',
  check_ticket_changed:
    '{{paths}} が変更され、{{id}} がハッシュと一致しません。元に戻すか、チケットを取り下げて再提出してください。',
}
