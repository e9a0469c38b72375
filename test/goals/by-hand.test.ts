import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { APP, saying, startHosted } from '../github/rig.ts'
import { git, makeRepo } from '../support/git.ts'
import { followGoal, onGoal, registerGoal } from '../support/goals.ts'
import { startManagedVigie } from '../support/manager.ts'
import { script } from '../support/shell-tasks.ts'

const { commit, finish } = script

test('with no manager a goal reuses its PR, and catches up with what others push there, before and after the merge', async () => {
  const { vigie, github, bare } = await startHosted()
  const goal = await registerGoal(vigie)
  await expect(vigie.call('DELETE /api/repos/{name}', { name: 'app' })).rejects.toMatchObject({ code: 'repo_has_goal' })
  await expect(goal.complete()).rejects.toMatchObject({ code: 'goal_no_work' })
  await vigie.call('POST /api/repos/{name}/rename', { name: 'app', to: 'shop' })
  await goal.add('a', [commit('a'), finish])
  await goal.until({ repo: 'shop', counts: { done: 1 } })
  await goal.complete()
  await vigie.answer((await goal.until({ asks: [{ kind: 'merge' }] })).asks[0], 'Add b too')

  const second = await goal.add('b', [commit('b'), finish])
  const theirs = github.commit(APP, goal.branch, 'a', 'mended by a reviewer')
  await goal.until({ progress: 'open', counts: { done: 2 } })
  await goal.complete()
  await expect.poll(async () => (await goal.logged('goal_log_reopened')).at(-1).evidence).toContain(theirs)
  await goal.add('theirs', [`git merge -q --no-edit ${theirs}`, finish])
  const { head } = await goal.until({ counts: { done: 3 } })
  await goal.complete()
  await goal.until({ pr: { number: 1, head }, asks: [{ title: saying('Goal reached') }] })
  expect(github.prs(APP)).toMatchObject([{ head, body: saying('`b`: added') }])
  expect((await vigie.call('GET /api/goals/{id}/diff', { id: goal.id })).files).toMatchObject([
    { path: 'a' },
    { path: 'b' },
  ])

  github.commit(APP, goal.branch, 'b', 'reworded by a reviewer')
  github.merge(APP, 1, 'squash')
  await goal.until({ progress: 'open', pr: { state: 'merged' }, asks: [] })
  expect((await goal.logged('goal_log_reopened')).at(-1).evidence).toContain('git does not show all')
  await goal.add('catch up', ['git merge -q --no-edit -X theirs origin/main', finish])
  await goal.until({ progress: 'completed', why: saying(git(bare, 'rev-parse', '--short=8', 'main')) })
  expect(github.prs(APP)).toHaveLength(1)

  git(vigie.repo, 'update-ref', `refs/heads/${goal.branch}`, 'main')
  git(vigie.repo, 'update-ref', '-d', `refs/heads/${second.branch}`)
  expect((await goal.read()).tasks.map(({ integration }) => integration.state)).toEqual([
    'not_integrated',
    'unknown',
    'not_integrated',
    'not_integrated',
  ])

  await vigie.call('POST /api/repos', {
    path: makeRepo(vigie.folder, { files: { '.vigie.yaml': 'checkout: shared' } }),
  })
  await expect(registerGoal(vigie, { repo: 'repo' })).rejects.toMatchObject({ code: 'goal_shared_checkout' })
})

test('`vigie goal`: tasks wait for `run` or `watch`, and `auto` merges unless the target is checked out', async () => {
  const { vigie, manager } = await startManagedVigie('claude', { config: { goals: { autoRun: false } } })
  const cli = async (...words: string[]) => JSON.parse((await vigie.cli('goal', ...words, '--json')).stdout)
  const enqueue = (key: string) =>
    onGoal('enqueue', { tasks: [{ key, title: key, prompt: `${commit(key)}\n${finish}` }] })
  git(vigie.repo, 'branch', 'next')
  const file = join(vigie.folder, 'goal.yaml')
  writeFileSync(file, 'purpose: Greet visitors\ncriterion: [It says hello]\n')
  expect(await vigie.cli('goal', 'create', '--file', file)).toMatchObject({
    exitCode: 1,
    stderr: saying('criteria: is required'),
  })
  writeFileSync(file, 'purpose: Greet visitors\ncriteria: [It says hello]\nmainMerge: auto\ntarget: main\n')

  void manager.next('goal', [enqueue('a')])
  void manager.next('goal', [enqueue('b')])
  const goal = followGoal(vigie, await cli('create', '--file', file, '--target', 'next'))
  const held = { label: 'queued', why: `Waits for \`vigie goal run ${goal.id}\`` }
  await goal.until({ tasks: [held], manager: { pendingEvents: 0 } })
  await vigie.call('POST /api/goals/{id}/run', { id: goal.id })
  await goal.until({ tasks: [{ label: 'done' }, held] })
  expect((await vigie.cli('goal', 'show', goal.id)).stdout).toMatch(
    /Open +Greet visitors +1\/2.*· It says hello.*Done +a.*integrated/s,
  )

  const watching = vigie.cli('goal', 'watch', goal.id)
  const { head } = await goal.until({ counts: { done: 2 } })
  await cli('complete', goal.id, head, '--check', 'Read it')
  expect(await watching).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Registered.*Integrated.*was merged into next.*Completed/s),
  })
  expect(git(vigie.repo, 'rev-parse', 'next')).toBe(head)

  await vigie.call('POST /api/manager', { action: 'off' })
  const other = followGoal(vigie, await cli('create', 'Say goodbye', '--criterion', 'It does', '--main-merge', 'auto'))
  const own = JSON.parse((await vigie.cli('run', `${commit('c')}\n${finish}`, '--goal', other.id, '--json')).stdout)
  await other.until({ counts: { done: 1 } })
  await other.complete()
  await other.until({ progress: 'awaiting_merge', asks: [{ kind: 'merge' }] })
  expect((await vigie.call('GET /api/tasks', { goal: other.id })).items).toMatchObject([{ id: own.id, goal: other.id }])
  expect((await cli('list')).items).toMatchObject([{ id: other.id, needsYou: true }])
  expect(await cli('abort', other.id, 'Too', 'late')).toMatchObject({ execution: 'aborted', pr: { state: 'closed' } })
  expect((await cli('log', other.id)).items).toContainEqual(
    expect.objectContaining({ text: 'Aborted', evidence: 'Too late' }),
  )
})
