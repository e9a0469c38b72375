/** What git, tmux and the local forge can refuse. Each sentence names the cause and the remedy. */
export const host = {
  program_missing:
    'Vigie needs {{program}}, which is not on the PATH; install it with `brew install {{program}}` or `sudo apt install {{program}}`.',
  git_failed: '`git {{command}}` failed in {{folder}}; fix what it reports and try again:\n{{output}}',
  git_timed_out: '`git {{command}}` took too long in {{folder}}; check its hooks and the network, then try again.',
  git_lfs_missing: 'This repository uses Git LFS and git-lfs is not installed; install git-lfs and try again.',

  folder_missing: 'There is no folder {{path}}; check the path.',
  folder_not_a_repository: '{{path}} is not a git repository; run `git init` there and commit, or give another folder.',
  repository_bare: '{{path}} is a git repository with no checkout; give the folder of a checkout.',
  repository_has_no_commit: '{{path}} has no commit yet; make a first commit there.',
  base_unknown: 'Vigie cannot tell which branch of {{root}} to start from; check out the branch that tasks should use.',
  base_missing:
    'The base branch {{base}} does not exist in {{root}}; create or fetch it, or correct `base` in .vigie.yaml.',
  branch_name_invalid: '“{{branch}}” is not a valid branch name; choose another.',
  branch_taken: 'The branch {{branch}} already holds other work; rename it and try again.',
  branch_gone: 'The branch {{branch}} no longer exists in {{root}}; create it again, or launch a new task.',

  worktree_is_checkout: '{{path}} holds a repository’s own checkout; give the worktree a folder of its own.',
  worktree_failed: 'The worktree {{path}} could not be made; fix this and try again:\n{{output}}',
  worktree_kept_checkout: 'It is a repository’s own checkout, which Vigie never removes.',
  worktree_kept_unknown: 'Git no longer knows this folder as a worktree; look through it and remove it yourself.',
  worktree_kept_locked: 'It is locked; run `git worktree unlock` to let it go.',
  worktree_kept_busy: 'A {{operation}} is under way in it; finish or abort it.',
  worktree_kept_dirty: 'It has uncommitted changes; commit or remove them: {{paths}}',
  worktree_kept_commit: 'Its commit {{commit}} is neither merged nor on a branch; put it on a branch.',
  worktree_kept_late_commit: 'Its commit {{commit}} came after the merge; merge or drop it.',
  worktree_kept_submodule: 'Its submodule {{path}} has commits that exist nowhere else; push them.',

  forge_head_moved: 'The branch has moved from {{seen}} to {{head}}; look at the new commits, then merge again.',
  forge_conflicts: 'The branch conflicts with {{base}} in {{paths}}; have the agent merge {{base}} and resolve them.',
  forge_uncommitted_work:
    'Merging would overwrite uncommitted work in {{folder}}: {{paths}}; commit, stash or move it, then merge again.',
  forge_base_busy: 'A {{operation}} is under way on {{base}} in {{folder}}; finish or abort it, then merge again.',
  forge_base_checked_out_twice: '{{base}} is checked out in several folders: {{folders}}; keep one, then merge again.',
  forge_base_keeps_moving: '{{base}} kept moving during the merge; merge again.',

  tmux_failed: 'tmux failed; fix what it reports and try again:\n{{output}}',
  socket_folder_not_private:
    '{{path}} must belong to you alone, since it holds Vigie’s sockets; remove it and try again.',
  tmux_launch_has_nul: 'The agent’s prompt, command or environment holds a NUL character; remove it.',
  tmux_session_gone: 'The session {{name}} is not running; resume its task.',
  tmux_copy_mode: 'The terminal of {{name}} is scrolled back; press q there to leave copy mode.',
} as const
