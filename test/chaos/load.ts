import { setTimeout } from 'node:timers/promises'
import { adopt, type Launched, launch } from './agents.ts'
import { createDice, type Dice } from './dice.ts'
import type { Rig } from './rig.ts'

/** Each loop makes at least one round, so that the shortest run still holds every kind of act. */
type Loop = (rig: Rig, dice: Dice, goesOn: () => boolean) => Promise<void>

async function converse({ agent, person }: Launched, dice: Dice) {
  const steps = [
    () => agent.milestone(),
    () => agent.deliver(),
    () => agent.draft(),
    () => agent.ask().then(person.answer),
    () => person.tell(),
    () => person.amend(),
  ]
  for (const step of dice.shuffled<() => Promise<unknown>>(steps)) await step()
  await person.seeAllSent()
}

/** Tasks that go from their launch to their merge. */
const merging: Loop = async (rig, dice, goesOn) => {
  do {
    const task = await launch(rig)
    await converse(task, dice)
    await task.agent.finish()
    await task.person.merge()
    await rig.until(`${task.name} to be done`, async () => (await task.person.read()).label === 'done')
  } while (goesOn())
}

/** Tasks that never commit. */
const lingering: Loop = async (rig, dice, goesOn) => {
  do {
    const task = await launch(rig)
    do await converse(task, dice)
    while (goesOn() && dice.below(3) > 0)
  } while (goesOn())
}

/** It waits for nothing from the server, so it also reports while there is none. */
const reporting: Loop = async (rig, dice, goesOn) => {
  const { agent } = await launch(rig)
  do {
    await agent.milestone()
    await setTimeout(dice.below(1500))
  } while (goesOn())
}

const waving: Loop = async (rig, dice, goesOn) => {
  const { agent } = await launch(rig, 'shared')
  do {
    await agent.draft()
    for (let left = dice.below(3); left >= 0; left--) await agent.deposit()
    await rig.until('the tickets to be committed', async () => {
      const { tickets, stoppedBecause } = await rig.call('GET /api/queue')
      if (stoppedBecause) throw new Error(`A wave stopped: ${stoppedBecause}`)
      if (tickets.some(({ state }) => state === 'queued')) await rig.call('POST /api/waves', { trigger: 'end-of-day' })
      return tickets.length === 0 && (await agent.run('git status --porcelain -- "ticket-*"')).output === ''
    })
  } while (goesOn())
}

const transcribing: Loop = async (rig, dice, goesOn) => {
  const { turn } = await adopt(rig)
  do {
    await setTimeout(dice.below(400))
    turn()
  } while (goesOn())
}

/** Works until `goesOn` says no more, then brings what is under way to its end. */
export async function runLoad(rig: Rig, seed: number, goesOn: () => boolean) {
  const loops = [merging, merging, lingering, reporting, waving, transcribing]
  await Promise.all(loops.map((loop, index) => loop(rig, createDice(seed, `loop ${index}`), goesOn)))
}
