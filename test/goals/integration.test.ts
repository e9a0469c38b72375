import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { deferred } from '../support/deferred.ts'
import { git } from '../support/git.ts'
import { eventsIn, headIn, onGoal, registerGoal } from '../support/goals.ts'
import { startManagedVigie } from '../support/manager.ts'
import { contentOf, script } from '../support/shell-tasks.ts'

const { commit, finish, awaits } = script
const saying = (words: string) => expect.stringContaining(words)

test('a conflict, and work that fails `verify` together, leave the branch green; the manager is told why', async () => {
  const verify = `if [ -e hot ] && [ -e cold ]; then echo 'hot and cold clash'; false; fi`
  const { vigie, manager } = await startManagedVigie('claude', {
    repo: { files: { '.vigie.yaml': `verify: "${verify}"\n` } },
    config: { timings: { cleanUpAfter: '1s' } },
  })
  const mergeGoal = 'git merge -q --no-edit -X ours "$(git branch --list "vigie/goal-*" --format="%(refname:short)")"'
  const tasks = [
    { key: 'first', prompt: [awaits('go'), commit('same', 'first'), commit('hot'), finish] },
    {
      key: 'conflicts',
      prompt: [commit('same', 'second'), awaits('go'), finish, awaits('carry on'), mergeGoal, finish],
    },
    { key: 'clashes', prompt: [commit('cold'), awaits('go'), finish] },
  ].map(({ key, prompt }) => ({ key, title: key, prompt: prompt.join('\n') }))
  void manager.next('goal', [onGoal('enqueue', { tasks })])
  const goal = await registerGoal(vigie)
  const running = { session: 'running' }
  const [first, conflicts, clashes] = (await goal.until({ tasks: [running, running, running] })).tasks

  await vigie.tell(first.id, 'go')
  const green = (await goal.until({ counts: { done: 1 }, manager: { pendingEvents: 0 } })).head
  await vigie.tell(conflicts.id, 'go')
  await vigie.tell(clashes.id, 'go')
  const failed = (why: string) => ({
    ...{ label: 'idle', failures: 1, stop: { cause: 'integration' } },
    integration: { state: 'not_integrated', why: saying(why) },
  })
  await goal.until({
    head: green,
    tasks: [{ integration: { state: 'integrated' } }, failed('in same.'), failed('hot and cold clash')],
    manager: { pendingEvents: 0 },
  })
  for (const { id } of [conflicts, clashes])
    expect(await vigie.task(id)).toMatchObject({ certificate: null, prs: [], asks: [] })
  const told = manager.turns('goal').map(eventsIn).join()
  expect(told).toMatch(
    new RegExp(`task ${conflicts.id} stopped: its work could not be integrated[^<]*<data[^<]*conflicts with`),
  )
  expect(told).toMatch(new RegExp(`task ${clashes.id} stopped[^<]*<data[^<]*hot and cold clash`))

  const mending = manager.next('goal', [
    onGoal('complete', (turn) => ({ commit: headIn(turn), checks: ['Trust me'] })),
    onGoal('requeue', { task: 'first', attempt: 1 }),
    onGoal('requeue', { task: 'conflicts', attempt: 1, commit: 'abcdef12' }),
    onGoal('enqueue', { goal: 'goal-other', tasks }),
    onGoal('enqueue', {
      tasks: ['a', 'b'].map((key, at, keys) => ({ key, title: key, prompt: key, after: [keys[1 - at]] })),
    }),
    onGoal('requeue', { task: 'conflicts', attempt: 1 }),
    onGoal('requeue', { task: 'conflicts', attempt: 1 }),
    onGoal('retry', { task: 'clashes', attempt: 1, from: 'goal', prompt: `${commit('mild')}\n${finish}` }),
  ])
  await vigie.call('POST /api/goals/{id}/log', { id: goal.id, text: 'Mend them' })
  const { results, prompt } = await mending
  expect(prompt).toMatch(/<person where="the goal"[^>]*>\nMend them/)
  expect(results).toEqual([
    saying('(goal_tasks_unended)'),
    saying('(goal_task_not_stopped)'),
    expect.stringMatching(/\(goal_start_unusable\).*- checkpoint: .*- branch: .*- goal: /s),
    saying('(goal_not_this_turns)'),
    saying('(a → b → a)'),
    saying('Attempt 2 at task'),
    saying('Nothing changed'),
    saying('Attempt 2 at task'),
  ])
  await goal.until({ counts: { done: 3, total: 3 }, tasks: [{ attempt: 1 }, { attempt: 2 }, { attempt: 2 }] })
  expect(git(vigie.repo, 'ls-tree', '--name-only', goal.branch).split('\n')).toEqual([
    '.vigie.yaml',
    'hot',
    'mild',
    'same',
  ])
  await expect.poll(() => existsSync(clashes.worktree)).toBe(false)
  expect(git(vigie.repo, 'show', `${clashes.branch}:cold`)).toBe('cold')

  // A turn that only follows one of its tasks is spent on the goal too.
  const { tokens } = (await goal.until({ manager: { pendingEvents: 0, busySince: null } })).manager
  const turns = manager.turns('goal').length
  const asking = await goal.add('asks', ['vigie report ask Which'])
  await expect.poll(async () => (await goal.read()).manager.tokens).toBeGreaterThan(tokens)
  expect(manager.turns('goal')).toHaveLength(turns)
  await vigie.call('POST /api/tasks/{id}/abandon', { id: asking.id })

  // On the local forge the branch is the PR, and a squash made by hand completes the goal too.
  await goal.complete()
  await goal.until({ pr: { forge: 'local', state: 'open' }, asks: [{ kind: 'merge' }] })
  git(vigie.repo, 'merge', '--squash', goal.branch)
  git(vigie.repo, 'commit', '--message', 'Greet')
  await vigie.kill('SIGTERM')
  await vigie.start()
  await goal.until({ progress: 'completed', why: saying(git(vigie.repo, 'rev-parse', '--short=8', 'main')), asks: [] })
})

test('`kill -9` during a manager’s turn and during an integration loses and repeats nothing', async () => {
  const verify = 'case $PWD in *integrating*) echo run >> ~/verified; until [ -e ~/pass ]; do sleep 0.1; done;; esac'
  const { vigie, manager } = await startManagedVigie('claude', {
    repo: { files: { '.vigie.yaml': `verify: '${verify}'\n` } },
  })
  const tasks = ['a', 'b'].map((key) => ({ key, title: key, prompt: [commit(key), awaits('go'), finish].join('\n') }))
  const acts = [onGoal('enqueue', { tasks }), onGoal('write_log', { text: 'Two files' })]
  const cut = deferred()
  void manager.next('goal', [...acts, { say: 'Never heard', until: cut.promise }])
  const goal = await registerGoal(vigie)
  await expect.poll(() => goal.logged('goal_log_note_manager')).toHaveLength(1)
  await goal.until({ tasks: [{ session: 'running' }, { session: 'running' }] })
  await vigie.kill()
  cut.resolve()

  const renamed = onGoal('enqueue', { tasks: [{ ...tasks[0], key: 'a-again' }] })
  const again = manager.next('goal', [...acts, renamed], { when: 'A person registered the goal' })
  await vigie.start()
  expect((await again).results).toEqual([saying('b: already there'), saying('already done'), saying('already there')])
  const { tasks: made, head: base } = await goal.until({ counts: { total: 2 }, manager: { pendingEvents: 0 } })
  expect(await goal.logged('goal_log_note_manager')).toHaveLength(1)

  const verified = join(vigie.userHome, 'verified')
  for (const { id } of made) await vigie.tell(id, 'go')
  await expect.poll(() => contentOf(verified)).toBe('run\n')
  await vigie.kill()
  expect(git(vigie.repo, 'rev-parse', goal.branch)).toBe(base)

  // The next death comes between the branch's move and its record: git's own hook kills the server.
  const hook = `#!/bin/sh\n[ "$1" = committed ] && grep -q ${goal.branch} && rm "$0" && kill -9 "$(cat ~/pid)"\nexit 0\n`
  writeFileSync(join(vigie.repo, '.git/hooks/reference-transaction'), hook, { mode: 0o755 })
  await vigie.start()
  writeFileSync(join(vigie.userHome, 'pid'), String(vigie.pid()))
  writeFileSync(join(vigie.userHome, 'pass'), '')
  await expect
    .poll(() =>
      goal.read().then(
        () => 'up',
        ({ code }) => code,
      ),
    )
    .toBe('unreachable')
  await vigie.kill()
  expect(git(vigie.repo, 'rev-parse', goal.branch)).not.toBe(base)

  await vigie.start()
  await goal.until({ counts: { done: 2 }, tasks: [{ failures: 0 }, { failures: 0 }] })
  expect(await goal.logged('goal_log_integrated')).toHaveLength(2)
  expect(readFileSync(verified, 'utf8')).toBe('run\n'.repeat(3))
  expect(git(vigie.repo, 'log', '--format=%s', `main..${goal.branch}`).split('\n').sort()).toEqual([
    saying('Merge vigie/'),
    'Write a',
    'Write b',
  ])
  expect(readdirSync(join(vigie.home, 'worktrees')).sort()).toEqual(
    made.map(({ worktree }) => worktree.split('/').at(-1)),
  )
  expect(git(vigie.repo, 'branch', '--list', '*integrating*')).toBe('')

  await goal.complete()
  await vigie.answer((await goal.until({ asks: [{ kind: 'merge' }] })).asks[0], 'merge')
  await goal.until({ progress: 'completed' })
  expect(existsSync(join(vigie.repo, 'b'))).toBe(true)
})
