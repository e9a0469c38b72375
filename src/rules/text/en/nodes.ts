/** Several machines, backups, and the database. */
export const nodes = {
  database_unreachable:
    'The database at {{place}} cannot be used ({{reason}}); check that it runs, and the address in "database".',
  database_url_invalid: 'VIGIE_DATABASE_URL must be an address such as postgres://user:password@host/vigie.',
  node_not_found: 'There is no node {{name}}; `vigie nodes` lists them.',
  node_alone: 'This workspace is on SQLite, so it has no other node; set "database" to share it.',
  node_name_taken: 'Another node is running as {{name}}, at {{url}}; write another name in {{file}}.',
  node_unreachable: 'The node {{name}} does not answer at {{url}}; check that it runs, and its "nodeUrl".',
  node_in_use: 'The node {{name}} is running, or has unfinished work; drain it, end that work, and stop it first.',
  forbidden_unless_node: 'Only another node of this workspace can do that.',
  repo_needs_remote:
    'Another node has {{name}} too, and branches travel between nodes through the remote; add a clone that has one.',
  repo_not_on_node: 'The node {{host}} has no clone of {{name}}; run `vigie repo add` there.',
  branch_cannot_travel: 'The clone in {{root}} has no remote, so {{branch}} cannot reach another node; add one.',
  task_on_other_node:
    'Its session is on the node {{name}}; open its terminal on the page, or run `vigie attach` there.',
  task_host_reachable: 'Its host answers, so it is not started elsewhere; resume it instead.',
  task_not_movable: 'Only an unfinished task with a worktree of its own and no parent can be started elsewhere.',
  task_no_other_node: 'No other node has its repository and its agent; add them on one first.',
  why_host_unreachable: 'Host unreachable since {{silentAt}}',
  why_started_elsewhere: 'Started again on another node, as {{id}}',
  notice_host_unreachable:
    'Its host, {{host}}, has been unreachable since {{silentAt}}. Answers and messages are kept until it is back.',
  journal_placed: 'Placed on {{host}}',
  journal_host_silent: '{{host}} went silent',
  journal_host_back: '{{host}} is back',
  journal_node_joined: 'The node {{name}} joined',
  journal_node_drained: 'The node {{name}} takes no new task',
  journal_node_opened: 'The node {{name}} takes new tasks again',
  journal_node_removed: 'The node {{name}} was removed',
  backup_damaged: '{{path}} is not a whole backup of Vigie; nothing was changed.',
  backup_newer: '{{path}} was made by a newer Vigie; upgrade this one. Nothing was changed.',
  backup_nothing: 'There is no workspace in {{place}} to back up; check VIGIE_HOME.',
  backup_exists: '{{path}} already exists; give another name.',
  backup_unwritable: '{{path}} cannot be written ({{reason}}); give another place.',
  restore_not_empty: 'The workspace in {{place}} is in use; restore into a new home, or an empty database.',
} as const
