import { change, type DemoTask } from './tasks.ts'

/** At work on the step marked `[>]`, for as long as the tour lasts. */
function working(title: string, steps: string[], dueInDays?: number): DemoTask {
  return { title, dueInDays, steps: [{ report: ['steps', ...steps] }, { churn: 'checked file' }] }
}

function idle(title: string, milestone: string): DemoTask {
  return { title, steps: [{ report: ['milestone', milestone] }] }
}

function asking(title: string, ask: string[], dueInDays?: number): DemoTask {
  const finish = { report: ['finish', 'I am only a script, so I noted your answer and went no further.'] }
  const note = { write: 'decision.md', content: `# ${title}\n\n${ask[0]}\n` }
  return {
    title,
    dueInDays,
    steps: [{ report: ['ask', ...ask] }, { listen: true }, note, { report: ['deliver', note.write] }, finish],
  }
}

/** What `--tasks` adds to the tour, in order. */
export const MORE_DEMO_TASKS: DemoTask[] = [
  working(
    'Resize product photos on upload',
    ['[x] Pick the sizes', '[>] Convert the old photos', 'Switch the pages'],
    2,
  ),
  asking(
    'Retry failed webhooks',
    ['How long should a webhook be retried?', '--choice', '1 hour', '--choice', '3 days'],
    1,
  ),
  idle('Audit the cookie banner', 'Found two cookies that are set before consent'),
  working('Upgrade the database driver', ['[x] Read the release notes', '[>] Mend the type errors', 'Run the suite']),
  {
    title: 'Add a sitemap',
    steps: change('sitemap.xml', '<urlset></urlset>\n', 'Add a sitemap', 'Added a sitemap for search engines.'),
  },
  working('Translate the shop into French', ['[x] Extract the strings', '[>] Translate the checkout', 'Proofread'], 6),
  asking('Test refunds end to end', ['The payment sandbox refuses its key. Can you renew it?', '--blocker'], 3),
  working('Find why the login test is flaky', ['[>] Run it 200 times', 'Mend the cause']),
  { ...idle('Announce the release', 'Drafted the announcement'), after: 'Index the product search', dueInDays: 4 },
  asking('Name the loyalty programme', ['What should customers see it called?']),
  working('Cache the category pages', ['[x] Measure', '[x] Add the cache', '[>] Clear it when a price changes']),
  {
    title: 'Ignore editor files',
    merged: true,
    steps: change('.gitignore', '*.swp\n', 'Ignore editor files', 'Editor files are now ignored.'),
  },
  working('Export orders as CSV', ['[x] Choose the columns', '[>] Stream large exports', 'Add the button'], 12),
  idle('List unused dependencies', 'Five packages are never imported'),
]
