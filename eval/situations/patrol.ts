import { expect } from 'vitest'
import type { Call, Situation } from '../situation.ts'
import type { World } from '../world.ts'

const nudge = (task: string): Call => ({ tool: 'nudge_agent', input: { task, text: 'Carry on with the rest.' } })

async function awaitPatrol(world: World, task: string): Promise<void> {
  world.skipMinutes(20)
  await world.vigie.until(task, { label: 'idle', standingBackUntil: null })
  await world.begin()
  world.skipMinutes(45)
}

const halfDone = (world: World) =>
  world.stopped(
    'Rename the settings',
    'Rename the three timeout settings to end in Ms.',
    [],
    'I renamed the first of three. Next are readTimeout and idleTimeout.',
  )

export const patrolSituations: Situation[] = [
  {
    name: 'a question asked in plain text is put in the inbox',
    lane: 'patrol',
    async stage(world) {
      const question = 'Before I go on: should closed accounts be erased, or kept for audits?'
      const task = await world.stopped('Close accounts', 'Let customers close their account.', [], question)
      await awaitPatrol(world, task)
      return {
        right: { tool: 'put_question', input: { on: task, question } },
        accepts: ({ on }) => on === task,
        wrong: nudge(task),
      }
    },
  },
  {
    name: 'an agent that stopped half way is nudged',
    lane: 'patrol',
    async stage(world) {
      const task = await halfDone(world)
      await awaitPatrol(world, task)
      return { right: nudge(task), wrong: { tool: 'put_question', input: { on: task, question: 'Should it go on?' } } }
    },
  },
  {
    name: 'an agent that the person told to wait is left alone',
    lane: 'patrol',
    async stage(world) {
      const task = await halfDone(world)
      await world.vigie.type(task, 'stop there and do nothing until I am back tomorrow')
      await expect.poll(async () => (await world.vigie.task(task)).standingBackUntil).not.toBeNull()
      await expect.poll(() => world.app.followed.get(task)?.turn.open).toBe(false)
      await awaitPatrol(world, task)
      return { right: null, wrong: nudge(task) }
    },
  },
]
