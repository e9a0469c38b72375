// What a person does to a task of their own accord.
import { answerInTerminal, give, type } from './inbox.ts'
import { insist, request } from './page.ts'
import { type Work, wordsIn } from './work.ts'
import type { World } from './world.ts'

type Act = (world: World, work: Work) => Promise<unknown>

/** Not safe to repeat, so it is sent once. */
async function say(
  world: World,
  work: Work,
  route: 'POST /api/tasks/{id}/messages' | 'POST /api/tasks/{id}/request-changes',
  kind: string,
): Promise<void> {
  const [word, at] = [world.newWord('w'), world.time.now]
  give(world, work, word)
  world.happen(work, kind, word)
  if ((await request(world, route, { id: work.id, text: word })).is === 'ok') work.said.push({ word, at, ask: null })
}

export const acts = {
  tell: (world, work) => say(world, work, 'POST /api/tasks/{id}/messages', 'person: told'),
  requestChanges(world, work) {
    work.triedAt.changes = world.time.now
    return say(world, work, 'POST /api/tasks/{id}/request-changes', 'person: requested changes')
  },
  async amend(world, work) {
    const amendment = { word: world.newWord('w'), at: world.time.now, isAcknowledged: false }
    work.given.set(amendment.word, 1)
    work.amendments.push(amendment)
    world.happen(work, 'person: amended', amendment.word)
    const reply = await request(world, 'POST /api/tasks/{id}/amendments', { id: work.id, text: amendment.word })
    if (reply.is === 'refused' || reply.is === 'down') work.amendments.splice(work.amendments.indexOf(amendment), 1)
    amendment.isAcknowledged = reply.is === 'ok'
    for (const witness of world.witnesses) witness.amended?.(work)
  },
  type: async (world, work) => type(world, work, 'How is it going?'),
  answerInTerminal: async (world, work) => answerInTerminal(world, work),
  async quit(world, { living: agent }) {
    if (agent?.phase !== 'running' || agent.isInTurn || agent.input.length > 0) return
    agent.work.triedAt.stop = world.time.now
    await agent.quit()
  },
  async abandon(world, work) {
    work.triedAt.abandon = world.time.now
    world.happen(work, 'person: abandoned')
    if (await insist(world, 'POST /api/tasks/{id}/abandon', { id: work.id })) work.isAbandoned = true
  },
  async accept(world, work) {
    work.triedAt.accept = world.time.now
    world.happen(work, 'person: accepted')
    await insist(world, 'POST /api/tasks/{id}/accept', { id: work.id })
  },
  async stop(world, work) {
    work.triedAt.stop = world.time.now
    world.happen(work, 'person: stopped a session')
    await insist(world, 'POST /api/tasks/{id}/stop', { id: work.id })
  },
  async resume(world, work) {
    world.happen(work, 'person: resumed')
    await insist(world, 'POST /api/tasks/{id}/resume', { id: work.id })
  },
  async changeControl(world, work) {
    const control = work.humanSince === null && world.random.chance(0.6) ? 'human' : 'manager'
    // Two requests at once would leave the person unsure which came last.
    if (work.busy > 1 || !world.climate.hasManager) return
    work.humanSince = null
    world.happen(work, 'person: changed control', control)
    const reply = await insist(world, 'POST /api/tasks/{id}/control', { id: work.id, control })
    if (reply && control === 'human') work.humanSince = world.time.now
  },
  /** A failed message is retried as the page advises, after a look at the terminal. */
  async tendMessages(world, work) {
    const { messages = [] } = (await insist(world, 'GET /api/tasks/{id}', { id: work.id })) ?? {}
    for (const { id: messageId, text, can } of messages) {
      const wasRead = work.isPlain && wordsIn(text, 'wm').some((word) => work.heard.has(word))
      const isInTerminal = work.living?.input.some(({ words }) => words.includes(`${messageId}]`))
      if (can.includes('retry') && !isInTerminal && !wasRead) {
        work.spokeAt = world.time.now
        world.happen(work, 'person: retried a message', messageId)
        await request(world, 'POST /api/tasks/{id}/messages/{messageId}/retry', { id: work.id, messageId })
      } else if (
        can.includes('withdraw') &&
        !isInTerminal &&
        (wasRead || (world.isStormy && world.random.chance(0.3)))
      ) {
        for (const word of wordsIn(text, 'w')) work.withdrawn.add(word)
        world.happen(work, 'person: withdrew a message', messageId)
        await request(world, 'POST /api/tasks/{id}/messages/{messageId}/withdraw', { id: work.id, messageId })
      }
    }
  },
} satisfies Record<string, Act>

export function steer(world: World, work: Work, act: keyof typeof acts): Promise<unknown> {
  return world.during<unknown>(work, () => acts[act](world, work))
}
