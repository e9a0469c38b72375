import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitFile, git } from '../support/git.ts'
import { APP, commit, FINISH, saying, startHosted } from './rig.ts'

test('a certified task gets a PR, which follows its commits; once merged, the next task starts from it', async () => {
  const { vigie, github, bare, launch, act, offered, published } = await startHosted({ settings: 'verify: test -e a' })
  const { id, certificate, asks } = await published()
  expect(github.prs(APP)).toMatchObject([{ title: 'Greet', base: 'main', head: certificate.commit }])
  expect(github.prs(APP)[0].body).toMatch(/^Greeted\n\nCertified by Vigie at \w{8}:\n.*test -e a/s)
  expect(asks[0].title).toBe(`Certified: merge PR #1 into main (${certificate.commit.slice(0, 8)})`)

  await act(id, commit('b'))
  await vigie.until(id, { certificate: { commits: [{ subject: 'Add b' }, { subject: 'Add a' }] } })
  const later = await offered(id)
  expect(github.prs(APP)).toMatchObject([{ head: later.certificate.commit }])
  await expect(vigie.answer(asks[0], 'merge')).rejects.toMatchObject({ code: 'ask_stale' })

  await vigie.answer(later.asks[0], 'merge')
  await vigie.until(id, { label: 'done', why: 'PR #1 merged into main', asks: [], prs: [{ state: 'merged' }] })
  expect(git(bare, 'show', 'main:b')).toBe('b')

  const newest = github.commit(APP, 'main', 'c', 'c')
  const next = await launch('vigie report milestone "$(git rev-parse HEAD)"')
  await vigie.until(next, { milestone: { text: newest } })
})

test('a head that moved unseen is refused; merging the new one accepts, unverified', async () => {
  const { vigie, github, published } = await startHosted({ mergeMethods: ['squash'], timings: { prsEvery: '1h' } })
  const { id, asks, prs } = await published()
  const moved = github.commit(APP, prs[0].branch, 'a', 'rewritten by a reviewer')
  await expect(vigie.answer(asks[0], 'merge')).rejects.toMatchObject({ status: 409 })
  expect(github.prs(APP)[0].state).toBe('open')

  const seen = await vigie.until(id, {
    asks: [{ title: `Not certified: merge PR #1 into main (${moved.slice(0, 8)})` }],
  })
  await vigie.answer(seen.asks[0], 'merge')
  await vigie.until(id, { label: 'done', why: 'PR #1 merged into main, unverified' })
  expect(github.prs(APP)).toHaveLength(1)
})

test('an issue’s URL or number is a prompt, and its PR closes it', async () => {
  const { vigie, github, offered } = await startHosted()
  const { url, number } = github.addIssue(APP, { title: 'Say hello', body: 'In French' })
  await expect(vigie.launch({ prompt: '#99' })).rejects.toMatchObject({ code: 'github_missing' })
  const byUrl = await vigie.launch({ prompt: url, agent: 'worker' })
  const byNumber = await vigie.launch({ prompt: `#${number}`, agent: 'worker' })
  for (const { id } of [byUrl, byNumber]) {
    expect(await offered(id)).toMatchObject({ title: 'Say hello', prompt: saying('> In French') })
  }
  expect(github.prs(APP).map(({ body }) => body)).toEqual(Array(2).fill(saying(`\nCloses ${url}\n`)))
})

test('what happens to a PR on GitHub reaches its task', async () => {
  const { vigie, github, act, offered, published } = await startHosted()
  const { id } = await published()
  github.setDraft(APP, 1)
  await vigie.until(id, { why: expect.stringContaining('PR #1 is a draft'), asks: [{ kind: 'review' }] })
  github.setDraft(APP, 1, false)
  await offered(id)

  github.closePr(APP, 1)
  await vigie.answer(await vigie.ask(id, 'review'), 'Add b too')
  await act(id, `${commit('b')} && ${FINISH}`)
  await vigie.until(id, { asks: [{ kind: 'merge' }], prs: [{ state: 'closed' }, { number: 2, certified: true }] })

  github.merge(APP, 2, 'rebase')
  await vigie.until(id, { label: 'done', why: 'PR #2 merged into main', asks: [] })
})

test('closing the ask closes the PR, and unlinking leaves it open; either way the task goes to review', async () => {
  const { vigie, github, act, published } = await startHosted()
  const { id, asks } = await published()
  await vigie.call('POST /api/asks/{id}/close', { id: asks[0].id, version: asks[0].version })
  expect(github.prs(APP)[0].state).toBe('closed')
  await vigie.ask(id, 'review')

  await act(id, commit('b'))
  const { prs } = await vigie.until(id, { asks: [{ kind: 'merge' }], prs: [{ state: 'closed' }, { state: 'open' }] })
  await vigie.call('DELETE /api/tasks/{id}/prs/{prId}', { id, prId: prs[1].id })
  // The search by branch goes on finding it.
  const calls = github.calls.length
  await expect.poll(() => github.calls.length).toBeGreaterThan(calls + 2)
  expect(await vigie.task(id)).toMatchObject({ asks: [{ kind: 'review' }], prs: [{ number: 1 }] })
  expect(github.prs(APP)[1].state).toBe('open')
})

test('enqueued is not merged, and a PR dropped from the queue is offered again', async () => {
  const { vigie, github, offered, published, twoRounds } = await startHosted({ mergeQueue: true })
  const { id, asks } = await published()
  await vigie.answer(asks[0], 'merge')
  await twoRounds(id)
  expect(await vigie.task(id)).toMatchObject({ why: 'PR #1 is in the merge queue', asks: [], prs: [{ state: 'open' }] })

  github.dropFromQueue(APP, 1)
  await vigie.answer((await offered(id, { enqueued: false })).asks[0], 'merge')
  expect(JSON.stringify(await vigie.journal(id))).toContain('left the merge queue')
  github.runQueue(APP)
  await vigie.until(id, { label: 'done', why: 'PR #1 merged into main' })
})

test('`openPr: false` pushes nothing, and `forge: local` never calls GitHub', async () => {
  const { vigie, github, bare, launch, published } = await startHosted({ settings: 'forge: local' })
  const local = await published()
  await vigie.answer(local.asks[0], 'merge')
  await vigie.until(local.id, { label: 'done', prs: [{ forge: 'local' }] })
  expect([readFileSync(join(vigie.repo, 'a'), 'utf8'), github.calls]).toEqual(['a\n', []])

  commitFile(vigie.repo, '.vigie.yaml', 'openPr: false')
  await vigie.ask(await launch(`${commit('b')} && ${FINISH}`), 'review')
  expect([git(bare, 'branch', '--format=%(refname:short)'), github.prs(APP)]).toEqual(['main', []])
})

test('with no token, doctor and the task say so; the work can be reviewed, or published once there is one', async () => {
  const { vigie, github, launch, offered } = await startHosted({ noToken: true })
  const ofRepo = async () => JSON.parse((await vigie.cli('doctor', '--json')).stdout).checks.at(-1)
  expect(await ofRepo()).toEqual({ name: 'repo app', status: 'warning', detail: saying('no token for github.test') })

  const [kept, givenUp] = [await launch(`${commit('a')} && ${FINISH}`), await launch(`${commit('b')} && ${FINISH}`)]
  expect((await vigie.ask(kept, 'blocked')).title).toContain('gh auth login')
  const { id, version } = await vigie.ask(givenUp, 'blocked')
  await vigie.call('POST /api/asks/{id}/close', { id, version })
  await vigie.ask(givenUp, 'review')
  expect(github.calls).toEqual([])

  await vigie.kill()
  Object.assign(vigie.env, github.env)
  await vigie.start()
  await offered(kept)
  expect([(await ofRepo()).status, github.prs(APP).length]).toEqual(['ok', 1])
})
