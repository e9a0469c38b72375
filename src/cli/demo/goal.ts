import { change, type DemoStep } from './tasks.ts'

export const DEMO_GOAL = {
  title: 'Sell gift cards',
  purpose: 'Customers can buy a gift card, and spend it at the checkout.',
  criteria: [
    'A gift card has a unique code and a balance',
    'The checkout takes a code off the total',
    'The help page explains both',
  ],
  outOfScope: ['Printed cards'],
  constraints: ['No new dependency'],
}

export const DEMO_GOAL_NOTE =
  'This demo has no model, so no manager: the tour wrote these tasks. Their branches, certificates and integration are real.'

const CODES = 'Generate gift card codes'
const BALANCES = 'Keep gift card balances'
const CHECKOUT = 'Redeem a gift card at the checkout'

export const DEMO_GOAL_TASKS: { title: string; needs: string[]; steps: DemoStep[] }[] = [
  {
    title: CODES,
    needs: [],
    steps: change('codes.js', 'export const newCode = () => crypto.randomUUID()\n', CODES, 'Codes are random UUIDs.'),
  },
  {
    title: BALANCES,
    needs: [],
    steps: change('balances.js', 'export const balances = new Map()\n', BALANCES, 'Each code has a balance.'),
  },
  {
    title: CHECKOUT,
    needs: [CODES, BALANCES],
    steps: [
      {
        report: [
          'steps',
          '[x] Read the cart',
          '[>] Take the balance off the total',
          'Test a card that covers only a part',
        ],
      },
      { churn: 'tried cart' },
    ],
  },
  {
    title: 'Explain gift cards on the help page',
    needs: [CHECKOUT],
    steps: change('help.md', '# Gift cards\n', 'Explain gift cards', 'Wrote the help page.'),
  },
]
