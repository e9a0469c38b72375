import { wordsIn } from '../world/work.ts'
import type { MakeChecker } from './checker.ts'

/** A message is "delivered", and an amendment "applied", only once the agent has read it, and as of that moment. */
export const proof: MakeChecker = (world, fail) => ({
  message(work, { id, status, statusAt, body }) {
    const unsent = status === 'sent' && wordsIn(JSON.stringify(body), 'wm').find((word) => !work.heard.has(word))
    if (unsent) fail(work, `${id} is sent, and ${unsent} never reached the terminal`)
    if (status !== 'delivered') return
    world.trace.count('checked: delivery')
    const [readAt] = work.heard.get(id) ?? []
    if (readAt === undefined) fail(work, `${id} is delivered, and the agent has not read it`)
    else if (readAt !== statusAt) fail(work, `${id} is delivered ${statusAt - readAt} ms off the time when it was read`)
  },
  task(work, { amendments }) {
    const unread = amendments.find(({ status, text }) => status === 'applied' && !work.heard.has(text))
    if (unread) fail(work, `amendment ${unread.number} is applied, and the agent has not read it`)
  },
})
