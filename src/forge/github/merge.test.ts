import { describe, expect, test } from 'vitest'
import { git } from '../../../test/support/git.ts'
import { app, gitHubRig } from '../../../test/support/github/rig.ts'
import { patiently } from '../../../test/support/scratch.ts'

describe.each([true, false])('with merge-async: %s', (mergeAsync) => {
  test('enqueued is not merged', async () => {
    const { github, forge, openPr } = await gitHubRig({ mergeAsync, mergeQueue: true })
    const { key, head } = openPr()
    expect([await forge.merge(key, head), await forge.merge(key, head)]).toEqual(Array(2).fill({ result: 'enqueued' }))
    expect(await forge.read([key])).toMatchObject([{ state: 'open', enqueued: true, mergeCommit: null }])
    github.dropFromQueue(app, 1)
    expect(await forge.read([key])).toMatchObject([{ state: 'open', enqueued: false }])
    await forge.merge(key, head)
    github.runQueue(app)
    expect(await forge.read([key])).toMatchObject([{ state: 'merged', enqueued: false }])
  })

  test.each([true, false])('passes on a branch rule’s refusal (queue: %s)', async (mergeQueue) => {
    const { github, forge, openPr } = await gitHubRig({ mergeAsync, mergeQueue })
    const { key, head } = openPr()
    github.setQuirks(app, 1, { blockedBy: 'A review is required.' })
    expect(await forge.merge(key, head)).toEqual({
      result: 'refused',
      why: { code: 'github_merge_refused', params: { message: 'A review is required.' } },
    })
  })
})

test.each([
  [{}, 2],
  [{ mergeMethod: 'squash' }, 1],
  [{ mergeMethods: ['squash', 'rebase'] }, 1],
])('merges by the method of %j', async (options, parents) => {
  const { forge, bare, openPr } = await gitHubRig(options)
  const { key, head } = openPr()
  const { commit } = await forge.merge(key, head)
  expect(git(bare, 'log', '-1', '--format=%H %s', 'main')).toBe(`${commit} task (#1)`)
  expect(git(bare, 'log', '-1', '--format=%p', 'main').split(' ')).toHaveLength(parents)
})

test.each([
  ['github_method_not_allowed', { mergeMethod: 'rebase', mergeMethods: ['squash'] }, () => {}],
  ['github_merge_refused', { readOnly: true }, () => {}],
  ['github_pr_draft', {}, (github) => github.setDraft(app, 1)],
  ['github_pr_closed', {}, (github) => github.closePr(app, 1)],
  ['github_pr_stacked', {}, (github) => github.setQuirks(app, 1, { stackPosition: 2 })],
  ['github_missing', {}, (github) => github.deleteRepo(app)],
])('refuses with %s', async (code, options, change) => {
  const { github, forge, bare, openPr } = await gitHubRig(options)
  const { key, head } = openPr()
  change(github)
  expect(await forge.merge(key, head)).toMatchObject({ result: 'refused', why: { code } })
  expect(git(bare, 'rev-list', '--count', 'main')).toBe('1')
})

test('refuses a head that moves while GitHub works on the merge', async () => {
  const { github, forge, openPr, pushFile } = await gitHubRig()
  const { key, head } = openPr()
  github.holdMerges(true)
  const outcome = forge.merge(key, head)
  await expect.poll(() => github.calls.some(({ method }) => method === 'PUT'), patiently).toBe(true)
  pushFile('late')
  github.holdMerges(false)
  expect(await outcome).toMatchObject({ why: { code: 'forge_head_moved' } })
})

test('leaves a slow merge, and takes it up again after a restart', async () => {
  const { github, forge, forgeWith, openPr } = await gitHubRig()
  const { key, head } = openPr()
  github.holdMerges(true)
  await expect(forge.merge(key, head)).rejects.toMatchObject({ why: { code: 'github_merge_pending' } })
  github.holdMerges(false)
  expect(await forgeWith(github.env).merge(key, head)).toEqual({
    result: 'merged',
    commit: github.prs(app)[0].mergeCommit,
  })
})
