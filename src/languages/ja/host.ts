export const host = {
  program_missing:
    '必要な {{program}} が PATH にありません。`brew install {{program}}` または `sudo apt install {{program}}` でインストールしてください。',
  git_failed: '{{folder}} で `git {{command}}` が失敗しました。次の問題を解消して再試行してください:\n{{output}}',
  git_timed_out:
    '{{folder}} で `git {{command}}` がタイムアウトしました。フックとネットワークを確認して再試行してください。',
  git_lfs_missing: 'このリポジトリは Git LFS を使いますが、git-lfs がありません。インストールして再試行してください。',
  folder_missing: 'フォルダー {{path}} がありません。パスを確認してください。',
  folder_not_a_repository:
    '{{path}} は git リポジトリではありません。`git init` してコミットするか、別のフォルダーを指定してください。',
  repository_bare: '{{path}} はベアリポジトリです。チェックアウトのフォルダーを指定してください。',
  repository_has_no_commit: '{{path}} にはまだコミットがありません。最初のコミットを作成してください。',
  base_unknown: '{{root}} のどのブランチから始めるか判断できません。タスクで使うブランチをチェックアウトしてください。',
  base_missing:
    'ベースブランチ {{base}} が {{root}} にありません。作成かフェッチをするか、.vigie.yaml の `base` を修正してください。',
  branch_name_invalid: '「{{branch}}」はブランチ名に使えません。別の名前にしてください。',
  branch_taken: 'ブランチ {{branch}} には別の作業があります。名前を変更して再試行してください。',
  branch_gone: 'ブランチ {{branch}} は {{root}} にもうありません。作り直すか、新しいタスクを起動してください。',
  worktree_is_checkout:
    '{{path}} はリポジトリ本体のチェックアウトです。ワークツリーには専用のフォルダーを指定してください。',
  worktree_failed: 'ワークツリー {{path}} を作成できませんでした。次の問題を解消して再試行してください:\n{{output}}',
  worktree_kept_checkout: 'リポジトリ本体のチェックアウトのため、Vigie は削除しません。',
  worktree_kept_unknown: 'Git がこのフォルダーをワークツリーと認識していません。中身を確認して手動で削除してください。',
  worktree_kept_locked: 'ロックされています。`git worktree unlock` で解除してください。',
  worktree_kept_busy: '{{operation}} が進行中です。完了するか中止してください。',
  worktree_kept_dirty: '未コミットの変更があります。コミットするか取り除いてください: {{paths}}',
  worktree_kept_commit: 'コミット {{commit}} は未マージで、どのブランチにもありません。ブランチに載せてください。',
  worktree_kept_late_commit: 'コミット {{commit}} はマージ後のものです。マージするか破棄してください。',
  worktree_kept_submodule: 'サブモジュール {{path}} に、ここにしかないコミットがあります。プッシュしてください。',
  forge_head_moved:
    'ブランチが {{seen}} から {{head}} に進みました。新しいコミットを確認してから再度マージしてください。',
  forge_conflicts:
    'ブランチが {{base}} と {{paths}} でコンフリクトしています。エージェントに {{base}} のマージと解消を依頼してください。',
  forge_uncommitted_work:
    'マージすると {{folder}} の未コミットの作業が上書きされます: {{paths}}。コミット、スタッシュ、または移動してから再度マージしてください。',
  forge_base_busy: '{{folder}} の {{base}} で {{operation}} が進行中です。完了か中止をしてから再度マージしてください。',
  forge_base_checked_out_twice:
    '{{base}} が複数のフォルダーでチェックアウトされています: {{folders}}。1 つにしてから再度マージしてください。',
  forge_base_keeps_moving: 'マージ中に {{base}} が更新され続けました。再度マージしてください。',
  tmux_failed: 'tmux が失敗しました。次の問題を解消して再試行してください:\n{{output}}',
  socket_folder_not_private:
    '{{path}} は Vigie のソケットを置くため、あなた専用である必要があります。削除して再試行してください。',
  tmux_launch_has_nul: 'エージェントのプロンプト、コマンド、または環境変数に NUL 文字があります。取り除いてください。',
  tmux_session_gone: 'セッション {{name}} は動いていません。タスクを再開してください。',
  tmux_copy_mode: '{{name}} のターミナルはコピーモードです。q を押して終了してください。',
}
