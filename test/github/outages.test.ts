import { expect, test } from 'vitest'
import { registerGoal } from '../support/goals.ts'
import { APP, commit, FINISH, saying, startHosted } from './rig.ts'

const FRESH = { notices: [], prs: [{ stale: false }] }

function stale(words: string) {
  const notice = expect.stringMatching(new RegExp(`not been checked since \\w+ \\d\\d:\\d\\d.*${words}`))
  return { notices: [notice], prs: [{ state: 'open', stale: true }] }
}

test('each kind of failure keeps the last state, says since when, and passes by itself', async () => {
  const { vigie, github, published } = await startHosted()
  const { id, asks } = await published()
  for (const [kind, words] of [
    ['outage', 'cannot be reached'],
    ['expired_token', 'refused the token'],
    ['primary_limit', 'rate limit'],
    ['secondary_limit', 'rate limit'],
    ['graphql_limit', 'rate limit'],
  ] as const) {
    github.fail(kind, { resetAt: Date.now() + 3000 })
    expect((await vigie.until(id, stale(words))).asks).toEqual(asks)
    github.fail(null)
    await vigie.until(id, FRESH)
  }
})

test.each(['primary_limit', 'graphql_limit'] as const)('after a %s, no call is made until the reset', async (kind) => {
  const { vigie, github, launch, published } = await startHosted()
  const { id, asks } = await published()
  github.fail(kind, { resetAt: Date.now() + 20 * 60_000 })
  const { prs } = await vigie.until(id, stale('rate limit'))
  const calls = github.calls.length

  await expect(vigie.answer(asks[0], 'merge')).rejects.toThrow('rate limit')
  const next = await launch(`${commit('b')} && ${FINISH}`)
  await vigie.until(next, { why: saying('waits for the forge'), certificate: { verified: true }, asks: [] })
  expect([github.calls.length, (await vigie.task(id)).prs]).toEqual([calls, prs])
})

test('certifying and publishing wait out an outage and a crash, and nothing is done twice', async () => {
  const { vigie, github, launch, act, offered, published } = await startHosted()
  const { id } = await published()
  github.fail('outage')
  await act(id, commit('b'))
  const next = await launch(`${commit('c')} && ${FINISH}`)
  await vigie.until(id, { ...stale('cannot be reached'), certificate: null })
  expect((await vigie.ask(next, 'blocked')).title).toContain('cannot be reached')

  await vigie.kill()
  await vigie.start()
  expect(await vigie.task(id)).toMatchObject(stale('cannot be reached'))
  github.fail(null)
  await vigie.until(id, { ...FRESH, certificate: { commits: [{}, {}] } })
  const heads = [await offered(id), await offered(next)].map(({ certificate }) => certificate.commit)
  expect(github.prs(APP).map(({ head }) => head)).toEqual(heads)
})

test('a merge is offered again after an outage, and is completed after a crash', async () => {
  const { vigie, github, published, twoRounds } = await startHosted()
  const { id, asks } = await published()
  github.fail('outage')
  await expect(vigie.answer(asks[0], 'merge')).rejects.toThrow('cannot be reached')
  github.fail(null)
  await twoRounds(id)
  expect(github.prs(APP)[0].state).toBe('open')

  github.fail('hang')
  const lost = vigie.answer(await vigie.ask(id, 'merge'), 'merge').catch(() => 'no reply')
  await vigie.until(id, { why: 'Merging' })
  await vigie.kill()
  expect(await lost).toBe('no reply')
  github.fail(null)
  await vigie.start()
  await vigie.until(id, { label: 'done', why: 'PR #1 merged into main' })
})

test('a PR that the forge no longer shows is stale until it is unlinked', async () => {
  const { vigie, github, published } = await startHosted()
  const { id, prs } = await published()
  github.deleteRepo(APP)
  await vigie.until(id, stale('no longer shows'))
  await vigie.call('DELETE /api/tasks/{id}/prs/{prId}', { id, prId: prs[0].id })
  await vigie.until(id, { notices: [], asks: [{ kind: 'review' }] })
})

test('a signed webhook has a task’s or a goal’s PR read at once, and any other is refused', async () => {
  const { vigie, github, published } = await startHosted({ webhookSecret: 'secret', timings: { prsEvery: '1h' } })
  const { id } = await published()
  const deliver = async (secret: string, number = 1) =>
    (await fetch(`${vigie.url}/api/webhooks/github`, { method: 'POST', ...github.webhook(APP, number, secret) })).status
  github.merge(APP, 1)
  expect([await deliver('wrong'), (await vigie.task(id)).prs[0].state]).toEqual([401, 'open'])
  expect(await deliver('secret')).toBe(202)
  await vigie.until(id, { label: 'done' })

  const goal = await registerGoal(vigie)
  await goal.add('b', [commit('b'), FINISH])
  await goal.until({ counts: { done: 1 } })
  await goal.complete()
  await goal.until({ pr: { number: 2 }, asks: [{ kind: 'merge' }] })
  github.merge(APP, 2)
  expect(await deliver('secret', 2)).toBe(202)
  await goal.until({ progress: 'completed', asks: [] })
})
