import { asks } from './asks.ts'
import { chat } from './chat.ts'
import { checks } from './checks.ts'
import { completion } from './completion.ts'
import { following } from './following.ts'
import { github } from './github.ts'
import { goals } from './goals.ts'
import { host } from './host.ts'
import { journal } from './journal.ts'
import { labels } from './labels.ts'
import { messages } from './messages.ts'
import { nodes } from './nodes.ts'
import { notices } from './notices.ts'
import { people } from './people.ts'
import { refusals } from './refusals.ts'
import { transcripts } from './transcripts.ts'
import { turns } from './turns.ts'
import { waves } from './waves.ts'

export const french = {
  ...asks,
  ...chat,
  ...checks,
  ...completion,
  ...following,
  ...github,
  ...goals,
  ...host,
  ...journal,
  ...labels,
  ...messages,
  ...nodes,
  ...notices,
  ...people,
  ...refusals,
  ...transcripts,
  ...turns,
  ...waves,
}
