export type DemoStep =
  | { say: string }
  | { write: string; content: string }
  | { commit: string }
  | { report: string[] }
  /** Waits for a message, then goes on. */
  | { listen: true }
  /** Keeps writing, so that the task stays Working. */
  | { churn: string }

export interface DemoTask {
  title: string
  /** The title of a task that must be done first. */
  after?: string
  /** The tour merges it at once, to show a task that is done. */
  merged?: true
  /** The tour amends it with these words. */
  amendment?: string
  dueInDays?: number | undefined
  steps: DemoStep[]
}

export const DEMO_FILES = {
  'README.md': '# Shop\n\nA small shop, made up for the tour of Vigie.\n',
  'cart.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.price, 0)\n',
  '.vigie.yaml': 'verify: git diff --check HEAD~1\n',
}

export function change(file: string, content: string, subject: string, summary: string): DemoStep[] {
  return [{ write: file, content }, { commit: subject }, { report: ['finish', summary] }]
}

export const DEMO_TASKS: DemoTask[] = [
  {
    title: 'Add a licence',
    merged: true,
    steps: change('LICENSE', 'All rights reserved.\n', 'Add a licence', 'Added the licence file.'),
  },
  {
    title: 'Tidy the checkout copy',
    steps: [
      { report: ['milestone', 'Read the 14 strings of the checkout'] },
      { say: 'Tell me which tone you want.' },
      { listen: true },
      ...change('copy.md', '# Checkout copy\n', 'Rewrite the checkout copy', 'Rewrote the checkout copy.'),
    ],
  },
  {
    title: 'Index the product search',
    steps: [
      {
        report: [
          'steps',
          '[x] Profile the slow queries',
          '[x] Choose the columns',
          '[>] Build the index on a copy',
          'Compare timings',
        ],
      },
      { churn: 'indexed batch' },
    ],
  },
  {
    title: 'Compare three payment providers',
    steps: [
      { write: 'providers.md', content: '# Payment providers\n\nA made-up comparison, delivered as a file.\n' },
      { report: ['deliver', 'providers.md'] },
      { report: ['finish', 'Compared fees, payout delays and refunds. The second is the cheapest at our volume.'] },
    ],
  },
  {
    title: 'Fix rounding in the cart total',
    steps: [
      { report: ['steps', '[x] Reproduce the error', '[x] Round to cents', '[x] Add a test'] },
      {
        write: 'cart.js',
        content:
          'export const total = (items) => Math.round(items.reduce((sum, item) => sum + item.price, 0) * 100) / 100\n',
      },
      { commit: 'Round the cart total to cents' },
      ...change(
        'cart.test.js',
        "import { total } from './cart.js'\n\nconsole.assert(total([{ price: 0.1 }, { price: 0.2 }]) === 0.3)\n",
        'Test the rounding',
        'The total is now rounded to cents, with a test for 0.1 + 0.2.',
      ),
    ],
  },
  {
    title: 'Write the release notes',
    amendment: 'Keep them under ten lines.',
    after: 'Fix rounding in the cart total',
    steps: change(
      'NOTES.md',
      '# Release notes\n\n- Totals are rounded to cents.\n',
      'Write the release notes',
      'Wrote the notes for this release.',
    ),
  },
  {
    title: 'Move sessions out of memory',
    steps: [
      { report: ['steps', '[x] Find what reads sessions', '[>] Choose a store', 'Migrate'] },
      {
        report: [
          'ask',
          'Where should sessions be stored?',
          '--choice',
          'PostgreSQL',
          '--choice',
          'Redis',
          '--choice',
          'Signed cookies',
        ],
      },
      { listen: true },
      { report: ['steps', '[x] Find what reads sessions', '[x] Choose a store', '[x] Migrate'] },
      ...change(
        'sessions.js',
        'export const sessions = new Map()\n',
        'Move sessions to their own store',
        'Sessions now use the store that you chose.',
      ),
    ],
  },
]
