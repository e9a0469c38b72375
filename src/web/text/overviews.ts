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
}
