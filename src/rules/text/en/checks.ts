/** The lines of a certificate. A failed one ends with its remedy. */
export const checks = {
  check_failed: '{{name}}: {{detail}}{{output}}',
  check_commits: '{{count}} commits on the task’s branch.',
  check_commits_one: '1 commit on the task’s branch.',
  check_already_merged: 'The task’s commits are already in the base.',
  check_files_delivered: '{{count}} delivered files.',
  check_files_delivered_one: '1 delivered file.',
  check_no_deliverable:
    'There is no commit and no delivered file, and a summary is not a deliverable. Commit the work, or deliver a file.',
  check_clean: 'The worktree is clean.',
  check_dirty: 'The worktree has uncommitted changes: {{paths}}. Commit or remove them.',
  check_off_branch: 'The worktree is not on the task’s branch. Switch back to it, with your commits.',
  check_files_intact: 'Every delivered file matches its hash.',
  check_files_changed: 'These files no longer match what was delivered: {{names}}. Deliver them again.',
  check_no_verify: 'No checks ran: the repository has no verify command.',
  check_verify_not_run: '`{{command}}` was not run, since another check failed.',
  check_verify_passed: '`{{command}}` passed on {{commit}}.',
  check_verify_failed: '`{{command}}` failed on {{commit}}. Make it pass, and commit.',
  check_verify_timed_out: '`{{command}}` timed out on {{commit}}. Make it finish, and commit.',
  check_verify_other_commit:
    '`{{command}}` ran on {{commit}}, but the branch moved meanwhile. Finish after your last commit.',
} as const
