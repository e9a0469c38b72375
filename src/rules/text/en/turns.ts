export const turns = {
  turn_manager_off: 'The manager is off. Turn it on in the chat, or with `vigie manager on`.',
  turn_manager_paused: 'The manager is paused. Resume it in the chat, or with `vigie manager resume`.',
  turn_silent: '{{agent}} made no progress for {{seconds}} seconds.',
  turn_looping: 'The model went past {{limit}} tool calls in one turn.',
  turn_agent_failed: '{{agent}} failed: {{output}}',
  turn_over: 'This turn has ended.',
  notice_turn_failed_chat: 'The manager could not reply',
  notice_turn_failed_task: 'The manager could not look at this task',
  notice_turn_failed_goal: 'The manager could not look at a goal',
  notice_turn_failed_patrol: 'The manager’s patrol failed',
  forbidden_for_turn: 'The manager’s token reaches only the tools of its turn.',
} as const
