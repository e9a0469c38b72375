import { expect, test } from 'vitest'
import { MINUTE, queuedTask, START } from '../../../test/support/task-world.ts'
import { applyFact } from '../tasks/agent-facts.ts'
import { guardConfigured, resumeTask } from '../tasks/launch.ts'

test('an adopted session is judged only for what it runs once Vigie has launched it', () => {
  const world = queuedTask({ id: 'found', adopted: [] })
  const ran = (ref: string, at: number) =>
    world.server((change) => {
      const policy = { ...change.policy, findActs: (command: string) => [{ act: 'deploy' as const, command }] }
      applyFact({ ...change, policy }, { type: 'command_ran', at, ref, command: './ship.sh' })
    })
  ran('while only read', START)
  expect(world.asks()).toEqual([])

  world.pass(MINUTE)
  world.person(resumeTask)
  world.server((change) => guardConfigured(change, { mode: 'report', own: { merge: [], deploy: [] } }))
  world.boot()
  ran('read late', START)
  expect(world.asks()).toEqual([])

  ran('under Vigie', START + MINUTE)
  ran('under Vigie', START + MINUTE)
  expect(world.openKinds()).toEqual(['deploy'])
})
