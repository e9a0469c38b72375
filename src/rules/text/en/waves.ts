const AGAIN = 'withdraw the ticket and deposit it again'

/** Shared checkouts, their tickets and their waves. */
export const waves = {
  name_commit_queue: 'Commit queue',
  ask_validate_ticket: 'Validate {{id}} in {{repo}}: {{subject}}',
  ask_validate_ticket_text: '{{message}}\n\n{{count}} paths: {{paths}}',
  ask_validate_ticket_text_one: '{{message}}\n\n1 path: {{paths}}',
  ask_wave_stopped: 'The wave stopped',
  ask_wave_stopped_at: 'The wave stopped at {{id}}, in {{repo}}',
  ask_wave_stopped_at_pin: 'The wave stopped at the pin of {{id}}, in {{repo}}',
  ask_review_tickets: 'Certified: review {{count}} tickets',
  ask_review_tickets_one: 'Certified: review 1 ticket',
  ended_nothing_to_commit: 'Nothing is left to commit',

  checkout_not_shared: '{{name}} is not a shared checkout; commit `checkout: shared` in its .vigie.yaml.',
  checkout_none_shared: 'No repository is a shared checkout; commit `checkout: shared` in the .vigie.yaml of one.',
  checkout_which: 'Several repositories are shared checkouts; name one of {{names}}, or work from its folder.',
  checkout_has_tickets: '{{name}} has work in the commit queue; run a wave, or withdraw its tickets.',
  task_not_in_shared_checkout: 'This task has a worktree of its own, so it needs no ticket: commit with git.',
  worktree_kept_shared: 'It is a shared checkout, where Vigie never removes anything.',
  pins_in_circle: 'Repositories pin each other in a circle ({{repos}}); remove one of the `pins` from .vigie.yaml.',
  pin_unknown_repo: '`pins` names {{name}}, which is not a repository here; add it, or correct .vigie.yaml.',
  settings_want_path: '{{place}}: "{{key}}" takes a file’s path from the repository’s root, such as docs/changes.md.',
  settings_want_paths: '{{place}}: "{{key}}" takes a list of paths, such as [CHANGELOG.md].',
  settings_want_time: '{{place}}: "{{key}}" takes a time of day, such as 18:30, or off.',
  settings_want_prefix: '{{place}}: "{{key}}" takes a short word that does not end with a digit, such as CHG-.',
  settings_file_used_twice: '{{place}}: "{{key}}" names a file that has another role; give each file one.',

  queue_full: 'The commit queue holds its limit of {{limit}} tickets; deposit again after the next wave.',
  ticket_too_many_paths: 'A ticket lists at most {{limit}} paths (limits.ticketPaths); split it.',
  ticket_path_outside: '{{path}} is outside the repository {{root}}; list only its own files.',
  ticket_path_in_git: '{{path}} is inside .git, which is never committed; leave it out.',
  ticket_path_is_folder: '{{path}} is a folder; list its files one by one.',
  ticket_path_shared: '{{path}} is a shared file, which each wave commits by itself; leave it out.',
  ticket_path_frozen:
    '{{path}} is frozen by the ticket {{id}}; leave it out, or deposit once that is committed or withdrawn.',
  ticket_path_awaited:
    '{{path}} is frozen by the ticket {{id}}, so no other may list it. You will be told when it is free.',
  ticket_paths_unchanged:
    'These paths have no changes: {{paths}}. List only the files that you added, changed or deleted; globs and folders are not expanded.',
  ticket_paths_ignored: 'Git ignores these files: {{paths}}. Leave them out, or change .gitignore.',
  ticket_paths_missing: 'These paths change with those listed, so list them too: {{paths}}.',
  ticket_not_found: 'There is no ticket {{id}}; `vigie tickets` lists them.',
  ticket_not_yours: '{{id}} is another’s ticket; only its depositor, the manager or a person can withdraw it.',
  ticket_of_person: '{{id}} is a person’s own ticket; leave it to them.',
  ticket_which: 'Name the ticket to withdraw. Yours in the queue: {{ids}}.',
  ticket_committed: '{{id}} is already committed; deposit another ticket to change its work.',
  ticket_in_wave: 'A wave is committing {{id}}; wait for its report.',
  ticket_dependency_gone: '{{id}} left the queue with no commit, so nothing can depend on it; leave it out.',
  ticket_check_failed: '`{{command}}` failed. Make it pass, then try again.\n{{output}}',
  ticket_check_timed_out: '`{{command}}` timed out. Make it finish, then try again.\n{{output}}',
  ticket_refused: '{{why}}',
  ticket_is_checking:
    'The check of {{id}} is still running, and its paths are frozen. The result follows as a message.',
  ticket_is_validating: '{{id}} waits for a person to validate it. Its paths are frozen.',
  ticket_is_queued: '{{id}} is queued. Its paths are frozen until a wave commits it.',
  ticket_is_committed: '{{id}} is committed.',
  ticket_is_withdrawn: '{{id}} is withdrawn, and its files are as you left them. {{why}}',
  ticket_is_refused: '{{id}} did not enter the queue. {{why}}',
  withdrawn_by_depositor: 'Its depositor withdrew it.',
  withdrawn_by_other: 'A person withdrew it. {{words}}',
  withdrawn_by_manager: 'The manager withdrew it. {{words}}',
  withdrawn_with_dependency: 'It depends on {{id}}, which left the queue with no commit.',
  withdrawn_task_abandoned: 'Its task was abandoned.',
  withdrawn_not_validated: 'A person did not validate it. {{words}}',

  shared_not_shared: '{{path}} is not a shared file. `sharedFiles` in .vigie.yaml lists: {{paths}}.',
  shared_not_a_file: '{{path}} is a link or a folder, which Vigie does not write to; make it a plain file.',
  shared_unwritable: '{{path}} cannot be written ({{reason}}); mend that, then try again.',
  shared_nothing_unknown: '{{path}} has no line that waits to be recorded; give the text to append.',
  shared_too_many_entries: '{{limit}} entries wait for a wave; append this one after it.',
  status_ticket: 'Ticket {{id}} ({{state}}): {{subject}}',
  reply_entry_written: 'The entry is in {{path}}. The next wave commits it: do not list that file in a ticket.',
  reply_change_reserved: 'The change id {{id}} is yours.',

  restore_commit_unknown: '{{commit}} is not a commit of {{name}}; find one with `git log`.',
  restore_nothing: 'These paths are already as they were at {{commit}}; choose an earlier commit, or other paths.',
  restore_would_lose: 'A restore would lose uncommitted changes to {{paths}}; commit or discard them first.',
  push_no_remote: '{{name}} has no remote to push to; add one with `git remote add`.',

  wave_not_needed: 'No work waits on a frozen path or a pin, so no wave is needed. Urgency is not a trigger.',
  wave_not_declared:
    'Only a person ends the day or asks for a push; quote their words, or leave it to the buttons of the commit queue.',
  wave_detached: 'Unexpected HEAD: {{root}} is on no branch; switch back to one.',
  wave_other_branch: 'Unexpected HEAD: {{root}} is on {{found}} instead of {{branch}}; switch back.',
  wave_operation: 'Unexpected HEAD: a {{operation}} is under way in {{root}}; finish or abort it.',
  wave_head_moved:
    'Unexpected HEAD: {{root}} moved from {{expected}} to {{found}} during the wave. See what moved it, then retry.',
  wave_history_rewritten: `Unexpected HEAD: the branch no longer holds {{commit}}, on which the ticket was deposited. Put it back, or ${AGAIN}.`,
  wave_paths_committed: `Unexpected HEAD: a commit made since the deposit changed {{paths}}. Undo it, or ${AGAIN}.`,
  wave_changed_by_anybody: `These frozen paths changed after the deposit: {{paths}}. Put them back, or ${AGAIN}.`,
  wave_changed_by_hooks: `The check or a hook changed {{paths}}. Keep it from doing so, or ${AGAIN}.`,
  wave_outside_list:
    'The commit would also change paths that the ticket does not list: {{paths}}. Keep the check and the hooks from staging them.',
  wave_hook_failed: 'The {{hook}} hook refused the commit. Make it pass, then retry.\n{{output}}',
  wave_unknown_lines:
    '{{path}} has lines that nobody recorded. Remove them, or own them with `vigie tickets record {{path}} --repo {{repo}}`.\n{{items}}',
  wave_own_file_changed: 'Only waves write {{path}}, and it has been changed by hand. Undo that change, or commit it.',
  wave_index_locked:
    'Another process holds {{lock}}. Vigie never removes it: if no git is running there, remove it yourself, then retry.',
  wave_commit_gone: `The commit {{commit}} is no longer on its branch as it was made. Check the hooks, then retry, or ${AGAIN}.`,

  trigger_declared: 'A person said so',
  trigger_schedule: 'The day ended, on schedule',
  trigger_manager_replaced: 'The manager is about to be replaced',
  trigger_still_holds: 'The trigger of the wave that stopped still holds',
  trigger_frozen_path: 'The task {{task}} waits for {{path}}, frozen by {{ticket}}',
  trigger_pin_owed: '{{repo}} has yet to pin {{on}}',
  trigger_pin_awaited: '{{id}} needs {{other}} pinned',

  journal_ticket_deposited: '{{id}} deposited: {{subject}}',
  journal_ticket_checking: '{{id}} is being checked',
  journal_ticket_validating: '{{id}} waits for validation',
  journal_ticket_queued: '{{id}} queued',
  journal_ticket_committed: '{{id}} committed in {{repo}}',
  journal_ticket_withdrawn: '{{id}} withdrawn',
  journal_ticket_refused: '{{id}} refused',
  journal_entry_recorded: 'Recorded an entry of {{path}}, in {{repo}}',
  journal_change_reserved: 'Reserved {{id}}',
  journal_wave_requested: 'A wave is due: {{trigger}}',
  journal_wave_started: '{{id}} started: {{trigger}}',
  journal_wave_ended: '{{id}} made {{count}} commits',
  journal_wave_ended_one: '{{id}} made 1 commit',
  journal_pushed: 'Pushed {{branch}} of {{repo}} to {{remote}}',
  journal_call_refused: 'A tool call was refused in the shared checkout',

  check_tickets: '{{count}} tickets, queued or committed.',
  check_tickets_one: '1 ticket, queued or committed.',
  check_no_ticket:
    'There is no ticket and no delivered file, and a summary is not a deliverable. Deposit a ticket, or deliver a file.',
  check_tickets_intact: 'Every ticket matches its hash.',
  check_ticket_changed: `{{id}} no longer matches its hash: {{paths}} changed. Put that back, or ${AGAIN}.`,

  tell_no_commit:
    'Others work in this checkout, so nobody commits in it: `{{command}}` was not run. Deposit a ticket instead, with deposit_ticket or `vigie report deposit PATH… --message M`.',
  tell_no_push: 'Only a person pushes from this shared checkout: `{{command}}` was not run.',
  tell_no_stage:
    '`{{command}}` was not run: it would stage the work of others in this checkout. Nothing needs staging: list your files in a ticket, with deposit_ticket.',
  tell_no_discard:
    '`{{command}}` was not run: it could discard or move the work of others in this checkout. To undo a change of your own, edit the file.',
  tell_no_git_unreachable:
    'This is a shared checkout: do not stage, commit, push or discard work in it. Deposit a ticket with `vigie report deposit`.',
  tell_path_frozen:
    '{{path}} is frozen by the ticket {{id}}, so this was not run. You will be told when it is free: do other work, or end your turn.',
  tell_path_shared: '{{path}} is a shared file, so this was not run. Add your entry with append_shared.',
  tell_path_of_waves: 'Only waves write {{path}}, so this was not run.',
  tell_path_free: '{{path}} is free: {{id}} has left the queue. Read the file again before you edit it.',
  tell_wave_stopped: 'The wave stopped at your ticket {{id}}. {{why}}',
  tell_shared_subtask_finished:
    'Your subtask {{id}} ({{title}}) has finished. Its work is in this checkout, under its own tickets.\n\n{{summary}}',
} as const
