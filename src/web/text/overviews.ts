import { counted } from './counted.ts'

/** The words of the calendar and the charts. */
export const overviewWords = {
  calendar: {
    title: 'Calendar',
    today: 'Today',
    previous: 'Previous month',
    next: 'Next month',
    overdue: 'Overdue',
    upcoming: 'Upcoming',
    none: 'Nothing is due',
    howTo: 'A task gets its due date under Options, when it is launched. An agent can give one to its question.',
    subscribe: 'Add to your calendar',
  },

  charts: {
    title: 'Charts',
    period: 'Period',
    periods: { '14': '14 days', '30': '30 days', '90': '90 days' },
    figures: 'Figures',
    day: 'Day',
    picture: (title: string): string => `${title}, as bars. The figures follow.`,
    bar: (day: string, name: string, value: string): string => `${day} · ${name}: ${value}`,
    tokens: {
      title: 'Tokens by day',
      summary: (total: string): string => `${total} in all`,
      none: 'None in this period. Tokens are counted for Claude Code, Codex and the manager.',
    },
    goals: {
      title: 'Tokens by goal',
      summary: 'The goals that spent most',
      figure: (tasks: string, manager: string): string => `tasks ${tasks} · manager ${manager}`,
      none: 'No goal spent any in this period. Start one with /make-goal in the conversation.',
    },
    waits: {
      title: 'Time asks waited',
      summary: (count: number, median: string, longest: string): string =>
        `${counted(count, 'ask')} settled · median ${median} · longest ${longest}`,
      median: 'Median',
      none: 'No ask was settled in this period. Each counts once it is answered or closed.',
    },
    turns: {
      title: 'Manager turns that did nothing',
      summary: (idle: string, total: number): string => `${idle} of ${counted(total, 'turn')}`,
      idle: 'Did nothing',
      others: 'Other turns',
      none: 'The manager took no turn in this period. Turn it on in the conversation.',
    },
    reopenings: {
      title: 'Reopened asks',
      summary: 'Since the workspace began, by what had closed them',
      none: 'None so far. If Vigie closes an ask too soon, reopen it from the inbox.',
      rules: {
        pr_merged: 'Its PR was merged',
        pr_closed: 'Its PR was closed',
        agent_resolved: 'The agent got what it needed',
        agent_moved_on: 'The agent moved on',
        task_ended: 'The task ended',
        goal_ended: 'The goal ended',
        session_closed: 'The session closed',
        cause_gone: 'Its cause went away',
        dialog_ended: 'The dialog ended in the terminal',
        typed_choice: 'A choice was typed in the terminal',
        duplicate: 'The same ask was open',
        expired: 'Its due date passed',
        persons_words: 'The manager found the answer in a person’s words',
        manager_withdrew: 'The manager withdrew it',
      },
    },
  },
}
