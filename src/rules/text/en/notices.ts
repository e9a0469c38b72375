/** What notices say on their channels, and due dates. */
export const notices = {
  notice_done: 'Done: {{why}}',
  notice_abandoned: 'Abandoned',
  notice_reminder: 'Due {{dueAt}}: {{title}}',
  notice_open: 'Open in Vigie',
  notice_test: 'This is a test: Vigie can reach you here',
  notice_push_off: 'None of your browsers is subscribed; turn notifications on in the page’s settings.',
  notice_slack_off: 'Slack is not set up; put "webhookUrl" under "slack" in config.yaml.',
  notice_email_off:
    'E-mail needs "smtp" and "from" under "email" in config.yaml, and your address: `vigie me --email ADDRESS`.',
  ended_expired: 'it was due {{dueAt}}',
  tell_expired:
    'Nobody answered “{{question}}” by its due date. This approves nothing. Go on without the answer if you can.',
  tell_expired_default:
    'Nobody answered “{{question}}” by its due date. This approves nothing. The default that you gave was: {{fallback}}',
  reply_asked_past_due: 'Asked, as {{id}}, with no due date: yours has passed. The answer will come as a message.',
  journal_reminder_sent: 'Reminder sent by {{channel}}: {{title}}',
  journal_reminder_superseded: 'Reminder superseded: {{title}}',
  channel_push: 'Web Push',
  channel_slack: 'Slack',
  channel_email: 'e-mail',
  slack_changed: 'This changed, so your answer was not taken. Read it again: {{title}}',
  slack_too_long: 'This is too long for Slack. Read it whole in Vigie.',
  slack_answered: '{{person}} answered: {{answer}}',
  slack_unknown_person: 'Vigie does not know you. Its owner can run: vigie people set NAME --slack {{user}}',
  slack_not_here: 'Only questions and plans can be answered in Slack. Open it in Vigie.',
  calendar_name: 'Vigie: due dates',
  calendar_ask: '{{name}}: {{title}}',
} as const
