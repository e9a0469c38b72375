import { goalTurns } from '../rules/text/en/goal-turns.ts'
import { english } from '../rules/text/en/index.ts'
import type { TextCode } from '../rules/text/text.ts'

/** What agents read, and what goes onto the forge. The other `reply_` texts are a person's. */
const FOR_AGENTS = [
  /^(tell|status|report|trouble|ticket_is|review_comment|pr_body)(_|$)/,
  /^prompt_(?!too_large)/,
  /^reply_(?!answer|send_back|deny|request_changes|tell|is_no_approval|several_wait|not_your_task)/,
  /^goal_pr_(?!numbered)/,
  /^(ask_choices_repeat|ask_default_not_a_choice|file_unreadable|file_too_large|feedback_pr_not_own)$/,
  /^(forbidden_for_task|task_not_in_shared_checkout|ticket_path_awaited|ticket_not_yours|ticket_which)$/,
]

/** What the manager's tools refuse. All of `goalTurns` is the manager's too. */
const FOR_THE_MANAGER = [
  /^(hands_off|nudges?|questions?|rewor(d|ded)|join|close|act|correction|consent|answer|quote|withdraw)_/,
  /^evidence_(not_found|too_old|too_long|about_another)$/,
  /^ask_(has_ended|was_reopened|not_on_task)$/,
  /^chat_(human_control|standing_back|already_asked|done_already)$/,
  /^(proposal_already_pending|proposal_bad_order|permission_is_a_click|manager_did_already|no_plan_to_judge)$/,
  /^(plan_not_read|control_is_a_persons|goal_is_a_persons|ticket_of_person|wave_not_declared|turn_over)$/,
  /^(notice_not_found|path_not_in_diff|branches_not_named|branch_unknown|forbidden_for_turn|goal_note_not_asked)$/,
]

/** Mistakes in a settings file, what keeps the server from starting, and what only a program is told. */
const FOR_THE_OPERATOR = [
  /^(settings|port|home|database|backup)_/,
  /^(cannot_listen|node_name_taken|restore_not_empty|forbidden_unless_node|webhook_refused|request_not_json)$/,
]

/** A template such as `{{first}}\n\n{{second}}` has nothing to translate. */
function hasNoWords(template: string): boolean {
  return /^(\{\{\w+\}\}|[\s·])*$/.test(template)
}

/** Every other text needs its French and its Japanese. */
export function staysEnglish(code: TextCode): boolean {
  const patterns = [...FOR_AGENTS, ...FOR_THE_MANAGER, ...FOR_THE_OPERATOR]
  return code in goalTurns || patterns.some((pattern) => pattern.test(code)) || hasNoWords(english[code])
}
