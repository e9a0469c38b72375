import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitFile, git, makeRepo } from '../support/git.ts'
import type { Vigie } from '../support/vigie.ts'
import { APP, commit, FINISH, saying, startHosted } from './rig.ts'

const PUSH = 'git push -q origin HEAD'
const name = (url: string) => `vigie report milestone Opened --pr ${url}`
const SAY_BRANCH = 'vigie report milestone "$(git branch --show-current)"'

async function branchOf(vigie: Vigie, id: string) {
  return (await vigie.until(id, { milestone: { text: saying('vigie/') } })).milestone.text
}

function refusedFor(vigie: Vigie, id: string, words: string) {
  const failed = expect.objectContaining({ name: 'prs', result: 'failed', detail: saying(words) })
  return vigie.until(id, { certificate: { verified: false, checks: expect.arrayContaining([failed]) } })
}

test('an invented PR refuses the finish, and so does one found by its branch whose head lags', async () => {
  const { vigie, github, launch, act, offered } = await startHosted()
  const invented = `https://github.test/${APP}/pull/77`
  const id = await launch(`${commit('a')} && ${PUSH} && ${name(invented)} && ${FINISH}`)
  await refusedFor(vigie, id, `${invented} does not exist`)
  await expect.poll(() => vigie.heard(id)).toContain(`${invented} does not exist`)

  await act(id, SAY_BRANCH)
  const { url } = github.openPr(APP, { branch: await branchOf(vigie, id) })
  await vigie.until(id, { prs: [{ url, certified: false }], asks: [{ title: saying('Not certified') }] })
  await act(id, `${commit('b')} && ${FINISH}`)
  await refusedFor(vigie, id, `The head of ${url}`)

  await act(id, `${PUSH} && ${FINISH}`)
  await offered(id, { url })
  expect(github.prs(APP)).toHaveLength(1)
})

test('a PR opened from the branch of a task whose session has closed is found', async () => {
  const { vigie, github, launch } = await startHosted()
  const id = await launch(`${commit('a')} && ${PUSH} && ${SAY_BRANCH}`)
  const branch = await branchOf(vigie, id)
  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { label: 'session_closed' })
  const { url } = github.openPr(APP, { branch })
  await vigie.until(id, { session: 'closed', prs: [{ url, state: 'open' }], asks: [{ kind: 'merge' }] })
})

test('a PR that holds the work under another branch’s name is the task’s PR', async () => {
  const { vigie, github, launch, act, offered } = await startHosted()
  const id = await launch(`${commit('a')} && ${PUSH}:greeting && ${SAY_BRANCH}`)
  await branchOf(vigie, id)
  const { url } = github.openPr(APP, { branch: 'greeting' })
  await act(id, `${name(url)} && ${commit('b')} && ${FINISH}`)
  await refusedFor(vigie, id, `The head of ${url}`)

  await act(id, `${PUSH}:greeting && ${FINISH}`)
  await vigie.answer((await offered(id, { url })).asks[0], 'merge')
  await vigie.until(id, { label: 'done' })
  expect(github.prs(APP)).toHaveLength(1)
})

test('a PR already merged when named gets no ask, and its task is accepted', async () => {
  const { vigie, github, launch, act } = await startHosted()
  const id = await launch(`${commit('a')} && ${PUSH}:greeting && ${SAY_BRANCH}`)
  await branchOf(vigie, id)
  const { url, number } = github.openPr(APP, { branch: 'greeting' })
  github.merge(APP, number, 'squash')
  await act(id, `${name(url)} && ${FINISH}`)
  await vigie.until(id, { label: 'done', prs: [{ state: 'merged' }] })
  expect([(await vigie.call('GET /api/inbox')).settled, github.prs(APP).length]).toEqual([[], 1])
})

test('three commits squashed and the branch deleted: merged, and a later local commit keeps the worktree', async () => {
  const { vigie, github, published } = await startHosted({ timings: { cleanUpAfter: '5s' } })
  const [late, plain] = await Promise.all(['abc', 'def'].map((names) => published([...names].map(commit).join(' && '))))
  for (const { prs } of [plain, late]) github.merge(APP, prs[0].number, 'squash', { deleteBranch: true })
  await vigie.until(late.id, { label: 'done', prs: [{ state: 'merged' }] })
  const extra = commitFile(late.worktree, 'late', 'late')

  await vigie.until(late.id, { label: 'done', notices: [saying(extra.slice(0, 7))] })
  expect(git(late.worktree, 'rev-parse', 'HEAD')).toBe(extra)
  await expect.poll(() => existsSync(plain.worktree)).toBe(false)
})

test('from a fork the PR goes to its parent, and a stranger’s of the same branch name is not linked', async () => {
  const { vigie, github, bare, launch, act, offered, twoRounds } = await startHosted({ fork: 'me/app' })
  const id = await launch(`${commit('a')} && ${SAY_BRANCH}`)
  const branch = await branchOf(vigie, id)
  github.openPr(APP, { branch, from: 'stranger/app' })
  await act(id, FINISH)
  await offered(id)
  await twoRounds(id)
  const { asks, certificate } = await offered(id, { url: `https://github.test/${APP}/pull/2` })
  expect(git(bare, 'rev-parse', branch)).toBe(certificate.commit)

  await vigie.answer(asks[0], 'merge')
  await vigie.until(id, { label: 'done' })
  expect(github.prs(APP).map(({ state }) => state)).toEqual(['open', 'merged'])
})

test('with two PRs in two repositories, a task is done only when both are settled', async () => {
  const { vigie, github, launch } = await startHosted()
  const path = makeRepo(vigie.folder, { name: 'docs' })
  github.host(path, 'acme/docs')
  await vigie.call('POST /api/repos', { path })
  github.commit('acme/docs', 'greeting', 'greeting.md', 'Hello')
  const { url } = github.openPr('acme/docs', { branch: 'greeting' })

  const id = await launch(`${commit('a')} && ${name(url)} && ${FINISH}`)
  const certified = { title: saying('Certified: ') }
  await vigie.until(id, { prs: [{ repo: 'docs' }, { repo: 'app' }], asks: [certified, certified] })
  github.merge(APP, 1)
  const { asks } = await vigie.until(id, {
    label: 'needs_you',
    prs: [{ state: 'open' }, { state: 'merged' }],
    asks: [certified],
  })
  await vigie.answer(asks[0], 'merge')
  await vigie.until(id, { label: 'done', prs: [{ state: 'merged' }, { state: 'merged' }] })
})
