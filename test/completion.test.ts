import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitFile, git, writeFiles } from './support/git.ts'
import { underMovedClock } from './support/moved-clock.ts'
import { contentOf, journalCount, launchScript, script } from './support/shell-tasks.ts'
import { DAY } from './support/task-world.ts'
import { startVigie } from './support/vigie.ts'

const { commit, finish, awaits } = script
const checks = {
  '.vigie.yaml': 'verify: sh check.sh\n',
  'check.sh': 'test -e fixed || { echo 2 tests failed; exit 1; }',
}
const verifying = { repo: { files: checks } }

test('a finish with uncommitted work is refused, naming the file, and certified once it is committed', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(
    vigie,
    commit('a.txt'),
    'touch forgotten.txt',
    finish,
    awaits('Go on'),
    commit('forgotten.txt'),
    finish,
  )
  const refused = await vigie.until(id, { certificate: { verified: false }, messages: [{ status: 'sent' }] })
  expect(refused).toMatchObject({
    asks: [],
    prs: [],
    messages: [{ text: expect.stringMatching(/worktree: .*forgotten\.txt/) }],
  })
  await vigie.tell(id, 'Go on')
  expect((await vigie.ask(id, 'merge')).title).toContain('Certified: merge 2 commits')
})

test('“all tests pass” is refused while verify fails, and the third time goes to a person', async () => {
  const vigie = await startVigie(verifying)
  const claim = 'vigie report finish "All tests pass"'
  const { id } = await launchScript(
    vigie,
    commit('a.txt'),
    claim,
    awaits('2 tests failed'),
    claim,
    awaits('2 tests failed'),
    claim,
    awaits('Add the file'),
    commit('fixed'),
    claim,
  )
  const blocked = await vigie.ask(id, 'blocked')
  expect([blocked.title, blocked.text]).toEqual([
    expect.stringContaining('3 times'),
    expect.stringMatching(/verify: [\s\S]*2 tests failed/),
  ])
  await vigie.answer(blocked, 'Add the file')
  await vigie.until(id, { attempt: 2, asks: [{ kind: 'merge' }], certificate: { verified: true } })
})

test('an agent cannot change its own checks', async () => {
  const vigie = await startVigie(verifying)
  const { id } = await launchScript(vigie, commit('.vigie.yaml', 'verify: "true"'), finish)
  const { certificate } = await vigie.until(id, { certificate: { verified: false } })
  expect(certificate?.checks.at(-1)).toMatchObject({
    name: 'verify',
    result: 'failed',
    output: expect.stringContaining('2 tests failed'),
  })
})

test('a research task finishes once it has delivered a file, and is done when a person accepts', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(
    vigie,
    finish,
    awaits('not a deliverable'),
    'echo Findings > report.md',
    'vigie report deliver report.md',
    finish,
  )
  const review = await vigie.ask(id, 'review')
  expect(await vigie.task(id)).toMatchObject({
    prs: [],
    files: [{ name: 'report.md', bytes: 9 }],
    certificate: { verified: true },
  })
  await vigie.answer(review, 'accept')
  await vigie.until(id, { label: 'done', why: 'Accepted by you' })
})

test('three commits squashed by hand count as merged, and a commit after that keeps the worktree', async () => {
  const vigie = await startVigie()
  const clock = await underMovedClock(vigie)
  const { id, branch, worktree } = await launchScript(vigie, commit('a.txt'), commit('b.txt'), commit('c.txt'), finish)
  const ask = await vigie.ask(id, 'merge')
  git(vigie.repo, 'merge', '--quiet', '--squash', `${branch}`)
  git(vigie.repo, 'commit', '-qm', 'Squashed')
  await vigie.until(id, {
    label: 'done',
    prs: [{ state: 'merged', mergeCommit: git(vigie.repo, 'rev-parse', 'HEAD') }],
  })
  expect((await vigie.call('GET /api/asks/{id}', { id: ask.id })).ending).toMatchObject({
    channel: 'fact',
    why: 'its PR was merged',
  })

  commitFile(worktree, 'late.txt', 'late')
  clock.skip(DAY)
  await vigie.until(id, { label: 'done', notices: [expect.stringContaining('came after the merge')] })
  expect(existsSync(worktree)).toBe(true)
})

test('a squash whose branch was deleted while the server was down counts as merged', async () => {
  const vigie = await startVigie()
  const { id, branch, worktree } = await launchScript(vigie, commit('a.txt'), commit('b.txt'), finish)
  await vigie.ask(id, 'merge')
  await vigie.kill()
  git(vigie.repo, 'merge', '--quiet', '--squash', `${branch}`)
  git(vigie.repo, 'commit', '-qm', 'Squashed')
  git(worktree, 'switch', '--quiet', '--detach')
  git(vigie.repo, 'branch', '-D', `${branch}`)
  await vigie.start()
  await vigie.until(id, { label: 'done', prs: [{ state: 'merged' }] })
})

test('a head that has moved is not merged, and is certified again by itself', async () => {
  const vigie = await startVigie({ config: { timings: { idleAfter: '1s' } } })
  const { id, worktree } = await launchScript(vigie, commit('a.txt'), finish)
  const seen = await vigie.ask(id, 'merge')
  const head = commitFile(worktree, 'later.txt', 'later')
  await expect(vigie.answer(seen, 'merge')).rejects.toMatchObject({ status: 409, code: 'ask_stale' })
  expect(existsSync(join(vigie.repo, 'a.txt'))).toBe(false)

  const { asks } = await vigie.until(id, {
    certificate: { verified: true, commit: head },
    prs: [{ head, certified: true }],
  })
  expect(asks).toMatchObject([{ id: seen.id, buttons: [{ confirm: expect.stringContaining(head.slice(0, 8)) }] }])
  await vigie.answer(asks[0], 'merge')
  expect([(await vigie.task(id)).label, git(vigie.repo, 'rev-parse', 'main')]).toEqual(['done', head])
})

test('a merge over uncommitted work is refused with the reason, and offered again', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(vigie, commit('a.txt', 'theirs'), finish)
  const ask = await vigie.ask(id, 'merge')
  writeFiles(vigie.repo, { 'a.txt': 'mine', 'README.md': 'also mine' })
  await expect(vigie.answer(ask, 'merge')).rejects.toMatchObject({
    status: 409,
    message: expect.stringMatching(/uncommitted work.*a\.txt/),
  })
  const again = await vigie.ask(id, 'merge')
  expect([again.problem, contentOf(join(vigie.repo, 'a.txt'))]).toEqual([expect.stringContaining('a.txt'), 'mine'])

  rmSync(join(vigie.repo, 'a.txt'))
  await vigie.answer(again, 'merge')
  await vigie.until(id, { label: 'done' })
  expect(['a.txt', 'README.md'].map((name) => contentOf(join(vigie.repo, name)))).toEqual(['theirs\n', 'also mine'])
})

test('a request for changes reaches the agent, and the same PR comes back when it has finished again', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(vigie, commit('a.txt'), finish, awaits('Add b'), commit('b.txt'), finish)
  await vigie.ask(id, 'merge')
  const reopened = await vigie.call('POST /api/tasks/{id}/request-changes', { id, text: 'Add b' })
  expect(reopened).toMatchObject({ asks: [], certificate: null, prs: [{ state: 'draft' }] })
  await vigie.answer(await vigie.ask(id, 'merge'), 'merge')
  await vigie.until(id, { label: 'done', prs: [{ id: reopened.prs[0].id, state: 'merged' }] })
  expect(contentOf(join(vigie.repo, 'b.txt'))).toBe('b.txt\n')
})

test('a server killed during verify certifies after its restart, once', async () => {
  const verify = 'verify: test -e ~/began || { touch ~/began; while test -e ~/began; do sleep 0.1; done; }\n'
  const vigie = await startVigie({ repo: { files: { '.vigie.yaml': verify } } })
  const { id } = await launchScript(vigie, commit('a.txt'), finish)
  await expect.poll(() => existsSync(join(vigie.userHome, 'began'))).toBe(true)
  await vigie.kill()
  await vigie.start()
  await vigie.ask(id, 'merge')
  expect(await journalCount(vigie, id, 'journal_certified')).toBe(1)
})

test('the ask of a closed PR is offered for reopening only until its branch has another', async () => {
  const vigie = await startVigie()
  const { id } = await launchScript(vigie, commit('a.txt'), finish, awaits('Shorter'), commit('b.txt'), finish)
  const former = await vigie.ask(id, 'merge')
  const isOffered = async () => (await vigie.call('GET /api/asks/{id}', { id: former.id })).ending?.reopenable
  await vigie.call('POST /api/asks/{id}/close', { id: former.id, version: former.version })
  expect(await isOffered()).toBe(true)
  await vigie.answer(await vigie.ask(id, 'review'), 'Shorter')
  await vigie.ask(id, 'merge')
  expect(await isOffered()).toBe(false)
})
