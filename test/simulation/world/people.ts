// A person's day. Acts overlap, as those of several people or of several tabs do.
import type { TaskView } from '../../../src/app/views/schemas.ts'
import { reopen, settle } from './inbox.ts'
import { insist, request } from './page.ts'
import { type acts, steer } from './steering.ts'
import { HOUR, MINUTE, SECOND } from './timeline.ts'
import type { Work } from './work.ts'
import type { World } from './world.ts'

const MOST_TASKS_AT_ONCE = 3
const UNENDED = 'needs_you,queued,session_closed,working,idle'

async function listTasks(world: World, filter: object): Promise<TaskView[]> {
  return (await insist(world, 'GET /api/tasks', filter))?.items ?? []
}

async function launch(world: World, others: TaskView[]): Promise<void> {
  const after = world.random.chance(0.3) ? world.random.pick(others) : undefined
  const agent = world.random.pick(['claude', 'claude', 'codex', 'codex', 'plain'])
  const input = { repo: 'repo', prompt: 'Do the work', agent, dependsOn: after ? [after.id] : [] }
  const reply = await request(world, 'POST /api/tasks', input)
  if (reply.is === 'ok') world.happen(world.work(reply.result.id), 'person: launched', `${agent} ${after?.id ?? ''}`)
}

function chooseAct(world: World, { label, can, session }: TaskView): keyof typeof acts {
  const offered = (ability: TaskView['can'][number], weight: number): number => (can.includes(ability) ? weight : 0)
  const isRunning = +(session === 'running')
  return world.random.weighted<keyof typeof acts>({
    tell: offered('tell', label === 'idle' ? 12 : 4),
    amend: offered('amend', 6) || 1,
    type: 5 * isRunning,
    answerInTerminal: isRunning,
    quit: isRunning,
    requestChanges: offered('request_changes', 3),
    abandon: offered('abandon', 1),
    accept: offered('accept', 0.5),
    stop: offered('stop', label === 'abandoned' ? 30 : 0.5),
    resume: offered('resume', label === 'done' ? 1 : 25),
    changeControl: offered('control', 2),
    tendMessages: 5,
  })
}

async function doSomething(world: World): Promise<void> {
  const { random } = world
  const ask = random.chance(0.7) && random.pick((await insist(world, 'GET /api/asks'))?.items ?? [])
  if (ask) return world.time.sleep(random.duration(200, MINUTE)).then(() => settle(world, ask))
  if (random.chance(0.03)) return reopen(world)
  const unended = await listTasks(world, { label: UNENDED })
  if (random.chance(unended.length === 0 ? 0.5 : 0.12) && unended.length < MOST_TASKS_AT_ONCE)
    return launch(world, unended)
  const task = random.pick(random.chance(0.15) ? await listTasks(world, { limit: 3 }) : unended)
  if (task) await steer(world, world.work(task.id), chooseAct(world, task))
}

/** Left to chance, a person would hardly ever act within the milliseconds that a race lasts. */
export function meddle(world: World, work: Work): void {
  if (!world.isStormy || !world.random.chance(world.climate.meddling)) return
  const { random, time } = world
  const startsInMs = random.duration(1, 20 * SECOND)
  for (let count = random.pick([1, 1, 2]); count > 0; count--) {
    const act = random.weighted<keyof typeof acts>({ amend: 5, type: 6, tell: 2, answerInTerminal: 2, quit: 1 })
    time.after(startsInMs + random.between(0, 50), () => void steer(world, work, act))
  }
}

export async function workFor(world: World, durationMs: number): Promise<void> {
  for (const end = world.time.now + durationMs; world.time.now < end; ) {
    if (world.strikes('crash at any moment'))
      world.time.after(world.random.duration(1, MINUTE), () => world.server.crash())
    if (world.server.readyAt !== null) void doSomething(world)
    await world.time.sleep(world.random.duration(10 * SECOND, 40 * MINUTE))
  }
}

/** Before leaving, the person ends the sessions of abandoned tasks, which nothing else would. */
export async function tidyUp(world: World): Promise<void> {
  for (const work of world.works.values()) if (work.isAbandoned && work.living) await steer(world, work, 'stop')
}

/** With the faults over, the person does all that the page asks for, so that nothing has an excuse left to wait. */
export async function clearEverything(world: World): Promise<void> {
  for (let round = 0, isClear = false; !isClear; round++) {
    if (round > 20) return world.fail('answers', '', 'the inbox or a queue of messages never empties')
    await world.time.sleep(world.climate.sweepEveryMs + HOUR / 4)
    const asks = (await insist(world, 'GET /api/asks'))?.items ?? []
    for (const ask of asks) await settle(world, ask)
    isClear = asks.length === 0
    for (const work of world.works.values()) {
      const task = await insist(world, 'GET /api/tasks/{id}', { id: work.id })
      if (!task || task.label === 'abandoned') continue
      const hasMail = task.messages.some(
        ({ status, sender }) => sender === 'person' && ['waiting', 'failed'].includes(status),
      )
      if (work.living?.shown) await steer(world, work, 'answerInTerminal')
      if (hasMail) await steer(world, work, 'tendMessages')
      if (task.can.includes('resume') && (hasMail || task.label !== 'done')) await steer(world, work, 'resume')
      if (task.label === 'queued') await insist(world, 'POST /api/tasks/{id}/start', { id: work.id })
      if (hasMail || work.living?.isInTurn) isClear = false
    }
  }
}
