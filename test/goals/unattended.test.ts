import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { git } from '../support/git.ts'
import { startGitHub } from '../support/github/index.ts'
import { eventsIn, goalIdIn, headIn, onGoal, registerGoal } from '../support/goals.ts'
import { type ManagerStep, startManagedVigie } from '../support/manager.ts'
import { scratchFolder } from '../support/scratch.ts'
import type { Step } from '../support/scripted-model/index.ts'
import { contentOf } from '../support/shell-tasks.ts'
import type { Vigie } from '../support/vigie.ts'

const APP = 'acme/app'
const WHOLE_RUN_MS = 150_000

const write = (name: string, content = `echo ${name}`): Step => ({
  shell: `${content} > ${name} && git add ${name} && git commit -qm 'Write ${name}'`,
})
const finish: Step = { tool: 'finish', input: { summary: 'Written' } }

/** What a sensible manager does next, judging by its prompt alone. */
const nextMove: ManagerStep = (turn) => {
  const goal = goalIdIn(turn)
  const [, attempt, task] = /Attempt (\d+) at task (\w+) stopped/.exec(eventsIn(turn)) ?? []
  if (task) return { tool: 'requeue', input: { goal, task, attempt: Number(attempt) } }
  if (turn.prompt.match(/: done, attempt \d, integrated\./g)?.length !== 4) return { say: 'Waiting.' }
  const claim = { commit: headIn(turn), checks: ['both holds left and right'], forPerson: ['Read it aloud'] }
  return { tool: 'complete', input: { goal, ...claim } }
}

const repo = { files: { '.vigie.yaml': 'verify: git diff --check HEAD~1\n' } }

/** Registers the goal, and does nothing more until its PR waits. */
async function runToPr(vigie: Vigie) {
  const { manager } = vigie.model
  // Each of the first two waits until the other has begun, so they can only finish side by side.
  const begun = (name: string) => `"${vigie.folder}/${name}-begun"`
  const meets = (own: string, other: string): Step => ({
    shell: `touch ${begun(own)}; until [ -e ${begun(other)} ]; do sleep 0.1; done`,
  })
  const task = (key: string, steps: Step[], after: string[] = []) => ({
    ...{ key, title: `Write ${key}`, after },
    prompt: vigie.model.script([...steps, finish]),
  })
  const tasks = [
    task('both', [write('both', 'cat left right')], ['left', 'right']),
    task('left', [meets('left', 'right'), write('left')]),
    task('right', [meets('right', 'left'), write('right')]),
    task('frail', [write('first'), { fail: 'billing' }, write('second')]),
  ]
  void manager.next('goal', [onGoal('enqueue', { tasks })], { when: 'A person registered the goal' })
  void manager.next('goal', [nextMove], { always: true })
  const goal = await registerGoal(vigie, { agent: 'claude', autonomy: 'edits', constraints: ['Add no dependency'] })

  const waiting = await goal.until({ progress: 'awaiting_merge', asks: [{ kind: 'merge' }] }, WHOLE_RUN_MS)
  const integrated = { label: 'done', goal: goal.id, integration: { state: 'integrated' } }
  expect(waiting.tasks).toMatchObject([
    { ...integrated, key: 'left', attempt: 1 },
    { ...integrated, key: 'right', attempt: 1 },
    { ...integrated, key: 'both', dependsOn: [waiting.tasks[0].id, waiting.tasks[1].id] },
    { ...integrated, key: 'frail', attempt: 2, failures: 1 },
  ])
  expect(waiting.manager.tokens).toBeGreaterThan(0)
  expect(waiting.tokens).toBe(waiting.tasks.reduce((sum, { tokens }) => sum + tokens, waiting.manager.tokens))
  expect(vigie.model.timesHeard('- Add no dependency')).toBe(4)
  const stop = manager
    .turns('goal')
    .map(eventsIn)
    .find((events) => events.includes('stopped'))
  expect(stop).toMatch(/an API failure or a usage limit.*Cause: .+\nStep at which it stopped: unknown/s)

  const { items: asks } = await vigie.call('GET /api/asks')
  expect(asks.map(({ subject }) => subject.id)).toEqual([goal.id])
  expect((await goal.log()).filter(({ by }) => by === 'person').map(({ code }) => code)).toEqual([
    'goal_log_registered',
  ])

  const merge =
    (quote: string, input: object = {}): ManagerStep =>
    ({ prompt }) => {
      const operation = /operation id is (\S+)\./.exec(prompt)[1]
      return {
        tool: 'merge_goal',
        input: { goal: goal.id, operation, pr: waiting.pr.number, commit: waiting.head, quote, ...input },
      }
    }
  async function chat(text: string, steps: ManagerStep[]) {
    const played = manager.next('chat', steps)
    await vigie.call('POST /api/chat/messages', { text })
    return (await played).results.map((result) => /^Refused \((\w+)\)/.exec(result)?.[1] ?? 'done')
  }
  return { goal, waiting, merge, chat }
}

test('four tasks reach one PR with no gesture, which is squashed on the person’s word and found in git', async () => {
  const github = await startGitHub(scratchFolder())
  onTestFinished(github.close)
  const { vigie } = await startManagedVigie('claude', {
    config: { github: github.settings, timings: { prsEvery: '1s' } },
    env: github.env,
    repo,
  })
  const bare = github.host(vigie.repo, APP, { mergeMethods: ['squash'] })
  const { goal, waiting, merge, chat } = await runToPr(vigie)
  expect(github.prs(APP)).toMatchObject([{ title: 'Greet', branch: goal.branch, head: waiting.head, state: 'open' }])
  expect(waiting.pr).toMatchObject({ number: 1, url: github.prs(APP)[0].url })
  expect(github.prs(APP)[0].body).toMatch(
    /Greet visitors.*`both`: added, \+2.*`second`: added.*It says hello: both holds left and right.*Read it aloud/s,
  )

  expect(await chat('Do not merge it yet', [merge('merge it')])).toEqual(['consent_not_plain'])
  const { id, version } = waiting.asks[0]
  expect(
    await chat('Merge it', [
      merge('Merge it', { operation: 'chat-owner-t1' }),
      merge('Merge it', { pr: 2 }),
      { tool: 'answer_ask', input: { id, version, verb: 'merge', quote: 'Merge it' } },
      merge('Merge it'),
    ]),
  ).toEqual(['goal_other_operation', 'goal_other_pr', 'goal_merge_has_a_tool', 'done'])
  const squash = git(bare, 'rev-parse', 'main')
  await goal.until({
    progress: 'completed',
    why: `Its work is in main (${squash.slice(0, 8)})`,
    asks: [],
    controls: [],
  })
  expect([git(bare, 'show', 'main:both'), git(bare, 'rev-list', '--count', 'main')]).toEqual(['left\nright', '2'])
}, 240_000)

test('the same on the local forge, under the other manager', async () => {
  const { vigie } = await startManagedVigie('codex', { repo })
  const { goal, waiting, merge, chat } = await runToPr(vigie)
  expect(await chat('Merge it', [merge('Merge it')])).toEqual(['done'])
  await goal.until({ progress: 'completed', pr: { forge: 'local', state: 'merged' } })
  expect([git(vigie.repo, 'rev-parse', 'main'), contentOf(join(vigie.repo, 'both'))]).toEqual([
    waiting.head,
    'left\nright\n',
  ])
}, 240_000)
