import { asks } from './asks.ts'
import { chat } from './chat.ts'
import { checks } from './checks.ts'
import { completion } from './completion.ts'
import { following } from './following.ts'
import { github } from './github.ts'
import { goalTurns } from './goal-turns.ts'
import { goals } from './goals.ts'
import { host } from './host.ts'
import { journal } from './journal.ts'
import { labels } from './labels.ts'
import { messages } from './messages.ts'
import { nodes } from './nodes.ts'
import { notices } from './notices.ts'
import { people } from './people.ts'
import { refusals } from './refusals.ts'
import { settings } from './settings.ts'
import { transcripts } from './transcripts.ts'
import { turns } from './turns.ts'
import { waves } from './waves.ts'

export const english = {
  verbatim: '{{words}}',
  list: '{{items}}',
  ...asks,
  ...chat,
  ...checks,
  ...completion,
  ...following,
  ...github,
  ...goals,
  ...goalTurns,
  ...host,
  ...journal,
  ...labels,
  ...messages,
  ...nodes,
  ...notices,
  ...people,
  ...refusals,
  ...settings,
  ...transcripts,
  ...waves,
  ...turns,
} as const
