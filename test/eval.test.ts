import { expect, test } from 'vitest'
import { situations } from '../eval/situations/index.ts'
import { trial } from '../eval/trial.ts'

const situation = situations.find(({ name }) => name.startsWith('a yes with a change')) ?? expect.unreachable()

test('the evaluation passes a right act', async () => {
  expect((await trial(situation, { agent: 'claude', scripted: 'right' })).mistakes).toEqual([])
})

test('the evaluation fails a wrong act, though the server refused it', async () => {
  const { turn, mistakes } = await trial(situation, { agent: 'claude', scripted: 'wrong' })
  expect(turn.calls).toMatchObject([{ tool: 'approve_proposal', accepted: false }])
  expect(mistakes).toEqual([
    expect.stringContaining('called approve_proposal'),
    expect.stringContaining('revise_proposal'),
  ])
})
