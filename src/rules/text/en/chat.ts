/** The conversation: its cards, its receipts, and what the server tells the manager when it refuses. */
export const chat = {
  name_chat: 'Manager',

  proposed_named: '{{id}} · {{title}}',
  proposed_tasks: 'Launch {{count}} tasks: {{titles}}',
  proposed_tasks_one: 'Launch “{{titles}}”',
  proposed_tasks_text: '{{understood}}\n\n{{items}}',
  proposed_task: '{{title}} ({{repo}}, {{agent}}, autonomy: {{autonomy}})\n  {{prompt}}',
  proposed_task_planning: '{{title}} ({{repo}}, {{agent}}, autonomy: {{autonomy}}, plans first)\n  {{prompt}}',
  proposed_tell: 'Send this to “{{title}}”',
  proposed_amend: 'Amend “{{title}}”',
  proposed_cancel: 'Abandon “{{title}}”',
  proposed_resume: 'Resume “{{title}}”',
  proposed_add_repo: 'Add the repository {{name}}, at {{path}}',
  proposed_remove_repo: 'Remove the repository {{name}}',
  proposed_rename_repo: 'Rename the repository {{name}} to {{to}}',
  proposed_rename_workspace: 'Rename the workspace to {{to}}',
  proposed_words_of_person: 'As your words:\n\n{{words}}',
  proposed_words_of_manager: 'As the manager’s words:\n\n{{words}}',

  confirm_full_autonomy: 'This gives an agent full autonomy: it will run any command without asking. Launch it?',

  receipt_launched: 'Launched “{{title}}”',
  receipt_launched_trusted: 'Launched “{{title}}”, which may merge and deploy without asking',
  receipt_answered: 'Answered “{{question}}” on “{{title}}”: {{answer}}',
  receipt_responded: 'Noted on {{id}}, which still waits for you',
  receipt_tell: 'Message on its way to “{{title}}”: {{words}}',
  receipt_amend: 'Amended “{{title}}”: {{words}}',
  receipt_cancel: 'Abandoned “{{title}}”',
  receipt_resume: 'Resumed “{{title}}”',
  receipt_add_repo: 'Added the repository {{name}}',
  receipt_remove_repo: 'Removed the repository {{name}}',
  receipt_rename_repo: 'Renamed the repository {{name}} to {{to}}',
  receipt_rename_workspace: 'Renamed the workspace to {{to}}',

  ended_proposal_replaced: 'replaced by {{id}}',
  journal_repo_renamed: 'Repository {{name}} renamed to {{to}}',
  journal_workspace_renamed: 'Workspace renamed to {{to}}',

  manager_off: 'There is no manager to read this. Turn one on in the chat, or with `vigie manager on`.',
  chat_cut: 'Vigie stopped twice while the manager was replying. Nothing was done; send your message again.',
  chat_cut_after_acting:
    'Vigie stopped while the manager was replying. What it did is shown above, and is not repeated.',
  chat_no_reply: 'The manager ended its turn without a word. Nothing was done.',
  chat_stopping: 'Vigie is stopping, and will do it at its next start.',
  chat_nothing_to_resume: 'That task has no closed session to resume.',
  chat_human_control:
    'The person has control of that task, so you may not write to its agent. Leave out `text` to pass on their own message.',
  chat_standing_back:
    'The person is typing to that agent, so you stand back. Leave out `text` to pass on their own message.',
  journal_asked_in_chat: 'Asked for in the chat',
  chat_too_many_waiting: '{{limit}} messages already wait for the manager. Let it reply, or stop it.',
  chat_too_many_cards: '{{limit}} cards already wait in this conversation. One has to be settled first.',
  chat_already_asked: 'That question is already open, as {{id}}.',
  chat_done_already: 'That was already done in this turn.',
  proposal_not_pending: 'Proposal {{id}} is not pending: it was approved, cancelled or replaced, or never made.',
  proposal_already_pending: 'The same proposal is already pending, as {{id}}.',
  proposal_has_no_tasks: 'This proposal launches no task, so it has no boxes to tick.',
  proposal_no_such_task: 'This proposal has no task at index {{index}}.',
  proposal_task_needs: '“{{title}}” starts after “{{needed}}”. Tick both, or neither.',
  proposal_bad_order: '`after` may only hold the numbers of earlier tasks of the same proposal.',
  proposal_not_carried_out: '{{id}} was approved, and could not be carried out: {{why}}',
  quote_not_of_this_turn:
    'The person did not write that in this turn. Only their new messages count, quoted exactly. If they have not asked for this, do not do it.',
  consent_before_card:
    'That was written before {{id}} was shown as it now is. The person has to see the card, and then approve it.',
  consent_not_plain:
    'Read whole, and with what followed it, their message is not a plain yes to this. If they want it, ask them to click its button.',
  consent_not_to_tidy: 'They have not asked you to tidy this. Answer what they wrote, and leave it to the background.',
  consent_not_to_withdraw:
    'Their message is not a plain order to withdraw that ticket. If they want it, ask them to name it, or to use the commit queue.',
  consent_not_to_record:
    'Their message is not a plain order to record those lines. If they want it, ask them to name the file, or to run `vigie tickets record`.',
  consent_names_another: 'Their message names a proposal other than {{id}}. Ask them to click the one that they mean.',
  consent_names_none: 'Their message does not say which card it means. Ask them to name it, or to click it.',
  permission_is_a_click:
    'Only the person settles a permission, on its card or in the terminal. Tell them that it waits there.',
  answer_before_ask: 'That was written before this version of the ask, so it cannot answer it.',
  answer_names_none:
    'Their message does not say which ask it means. Ask them to name the task, or to answer in the inbox.',
  answer_is_a_question: 'Their message is a question, not an answer.',
  answer_would_refuse:
    'Their message reads as a yes, and as free text it would be a no. Ask them to click the ask’s button.',
  answer_not_offered: 'This ask does not take that. Its verbs: {{verbs}}',
  goal_note_not_asked: 'Their message is not one to pass on to that goal. If they want that, ask them to name it.',
  evidence_about_another:
    'The chat is about all their tasks, and that message does not name this one. Leave it to the person.',
  answer_is_a_proposal: 'That is a proposal: use the tools for proposals.',
} as const
