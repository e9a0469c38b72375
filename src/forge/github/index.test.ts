import { createHmac } from 'node:crypto'
import { describe, expect, test } from 'vitest'
import { type ForgeRig, forgeContract } from '../../../test/support/forge-contract.ts'
import { git } from '../../../test/support/git.ts'
import { app, gitHubRig, repo } from '../../../test/support/github/rig.ts'

/** The PR is opened with the branch's first commit, since GitHub takes none without. */
async function contractRig(mergeAsync: boolean): Promise<ForgeRig> {
  const { github, forge, root, bare, pushFile } = await gitHubRig({ mergeAsync })
  const key = { repo, number: 1 }
  return {
    forge: {
      async read() {
        const [{ state, head, mergeCommit }] = await forge.read([key])
        return { state, head, ...(mergeCommit && { mergeCommit }) }
      },
      async merge(_, head) {
        const { result, ...rest } = await forge.merge(key, head)
        return { merged: result === 'merged', ...rest }
      },
    },
    pr: { repoPath: root, branch: 'task', base: 'main' },
    conflictCode: 'github_conflicts',
    commitOnBranch(file, content) {
      const head = pushFile(file, content)
      if (github.prs(app).length === 0) github.openPr(app, { branch: 'task' })
      return head
    },
    commitOnBase: (file, content) => github.commit(app, 'main', file, content),
    mergeByHand: (way) => github.merge(app, key.number, way),
    deleteBranch: () => github.deleteBranch(app, 'task'),
    baseHead: () => git(bare, 'rev-parse', 'main'),
    fileOnBase: (file) => git(bare, 'show', `main:${file}`),
  }
}

forgeContract('GitHub', () => contractRig(true))
forgeContract('GitHub without `merge-async`', () => contractRig(false))

describe('reading', () => {
  test('follows drafts, checks, conflicts and the discussion', async () => {
    const { github, forge, openPr, pushFile } = await gitHubRig()
    const { key, head, url } = openPr()
    const read = async () => (await forge.read([key]))[0]
    expect(await read()).toEqual({
      ...key,
      url,
      head,
      title: 'task',
      state: 'open',
      branch: 'task',
      source: repo,
      base: 'main',
      mergeCommit: null,
      enqueued: false,
      checks: 'none',
      conflicts: false,
      discussion: '',
    })
    for (const [conclusion, checks] of [
      [null, 'pending'],
      ['success', 'passing'],
      ['failure', 'failing'],
    ]) {
      github.setCheck(app, 1, { name: 'ci', conclusion })
      expect(await read()).toMatchObject({ checks })
    }
    pushFile('b')
    github.setDraft(app, 1)
    github.commit(app, 'main', 'a', 'theirs')
    expect(await read()).toMatchObject({ state: 'draft', checks: 'none', conflicts: true })
    github.setQuirks(app, 1, { computing: true })
    expect(await read()).toMatchObject({ conflicts: null })

    const seen = new Set([''])
    for (const extra of [{}, { path: 'a', line: 1 }, { review: 'APPROVED' }, { review: 'PENDING' }]) {
      github.comment(app, 1, { author: 'writer', permission: 'write', body: 'Hm', ...extra })
      seen.add((await read()).discussion)
    }
    expect(seen.size).toBe(4)
  })

  test('takes 20 calls for 1,000 PRs', async () => {
    const { github, forge } = await gitHubRig()
    const prs = github.seedPrs(app, 1000)
    const readings = []
    for (let start = 0; start < prs.length; start += forge.batchSize)
      readings.push(
        ...(await forge.read(prs.slice(start, start + forge.batchSize).map(({ number }) => ({ repo, number })))),
      )
    expect(readings.map(({ head }) => head)).toEqual(prs.map(({ head }) => head))
    expect(github.calls).toHaveLength(20)
  })

  test('keeps the rest of a batch when some of it is missing or hidden, but never takes a fault for that', async () => {
    const { github, forge } = await gitHubRig()
    github.seedPrs(app, 3)
    github.setQuirks(app, 2, { error: { field: 'pullRequest', type: 'FORBIDDEN' } })
    github.setQuirks(app, 3, { error: { field: 'statusCheckRollup', type: 'FORBIDDEN' } })
    const keys = [...[1, 2, 3, 4, 2 ** 40].map((number) => ({ repo, number })), { repo: 'github.test/a"/b', number: 1 }]
    expect((await forge.read(keys)).map((pr) => pr?.number ?? null)).toEqual([1, null, 3, null, null, null])
    github.setQuirks(app, 2, { error: { field: 'pullRequest', type: 'INTERNAL' } })
    await expect(forge.read(keys)).rejects.toMatchObject({ why: { code: 'github_query_failed' } })
  })

  test('finds our PR, and not strangers’ with the same branch name', async () => {
    const { github, forge, place, openPr } = await gitHubRig({ fork: 'me/app' })
    const { key } = openPr()
    expect(await forge.findByBranches(place, ['task', 'say-"no"'])).toMatchObject([key])
    expect(github.calls).toHaveLength(1)
    for (let index = 0; index < 6; index++) github.openPr(app, { branch: 'task', from: `stranger${index}/app` })
    expect(await forge.findByBranches(place, ['task'])).toMatchObject([{ ...key, source: place.source }])
    github.deleteRepo('me/app')
    expect(await forge.read([key])).toMatchObject([{ source: null }])
  })

  test('reads an issue, and refuses one that does not exist', async () => {
    const { github, forge } = await gitHubRig()
    const { url } = github.addIssue(app, { title: 'Slow', body: 'Very' })
    expect(await forge.readIssue(forge.parseLink(url))).toEqual({ title: 'Slow', body: 'Very', url })
    await expect(forge.readIssue({ repo, number: 9 })).rejects.toThrow('acme/app#9 does not exist')
  })
})

describe('opening and closing', () => {
  const pr = { branch: 'task', base: 'main', title: 'Title', body: 'Closes #7' }

  test.each([undefined, 'me/app', 'acme/fork'])('opens one PR however often it is asked (fork: %s)', async (fork) => {
    const { github, forge, place, pushFile } = await gitHubRig({ fork })
    const head = pushFile()
    const readings = [
      ...(await Promise.all([forge.open(place, pr), forge.open(place, pr)])),
      await forge.open(place, pr),
    ]
    expect(readings).toMatchObject(Array(3).fill({ repo, number: 1, head, source: place.source }))
    expect(github.prs(app)).toMatchObject([pr])
    const [first, second] = github.calls.filter(({ path }) => path.endsWith('/pulls'))
    expect(second.at - first.at).toBeGreaterThanOrEqual(1000)
  })

  test('closes, and then opens a new PR, cut to GitHub’s lengths', async () => {
    const { github, forge, place, openPr } = await gitHubRig()
    await forge.close(openPr().key)
    await forge.open(place, { ...pr, title: 'é'.repeat(300), body: 'é'.repeat(70_000) })
    expect(github.prs(app)).toMatchObject([{ state: 'closed' }, { state: 'open' }])
    await expect(forge.close({ repo, number: 9 })).rejects.toThrow('does not exist')
  })

  test('passes on why GitHub will not open one', async () => {
    const { forge, place, root } = await gitHubRig()
    await expect(forge.open(place, pr)).rejects.toThrow('head is invalid')
    git(root, 'push', 'origin', 'task')
    await expect(forge.open(place, pr)).rejects.toThrow('No commits between main and task')
  })

  test('works on a renamed repository by its old name', async () => {
    const { github, forge, place, root, pushFile } = await gitHubRig()
    const head = pushFile()
    github.rename(app, 'Acme/New')
    const reading = await forge.open(place, pr)
    expect(reading).toMatchObject({ repo, source: repo, url: 'https://github.test/Acme/New/pull/1' })
    expect(await forge.findByBranches(place, ['task'])).toEqual([reading])
    expect(await forge.merge(reading, head)).toMatchObject({ result: 'merged' })
    expect(await forge.placeOf(root)).toMatchObject({ target: 'github.test/acme/new' })
    expect(await forge.remotesOf(root)).toEqual([repo, 'github.test/acme/new'])
  })
})

describe('webhooks', () => {
  const sign = (body: string, secret = 'secret') => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`

  test('need the right signature', async () => {
    const { github, forge, openPr } = await gitHubRig()
    const { key, head } = openPr()
    const { body, headers } = github.webhook(app, 1, 'secret')
    const read = (sent, signature, secret = 'secret') =>
      forge.readWebhook(Buffer.from(sent), (name) => ({ ...headers, 'x-hub-signature-256': signature })[name], secret)
    expect(read(body, headers['x-hub-signature-256'])).toEqual({ prs: [key], commits: [head], branches: ['task'] })
    for (const wrong of [undefined, 'sha256=é', sign(body, 'other'), sign(`${body} `)])
      expect(read(body, wrong)).toBeNull()
    expect(read(body, sign(body, ''), '')).toBeNull()
    expect(read('{', sign('{'))).toEqual({ prs: [], commits: [], branches: [] })
  })

  test.each([
    [{ issue: { number: 2, pull_request: { url: '' } } }, { prs: [{ repo, number: 2 }] }],
    [{ issue: { number: 2 } }, {}],
    [
      { check_run: { head_sha: 'abc', pull_requests: [{ number: 2 }] } },
      { prs: [{ repo, number: 2 }], commits: ['abc'] },
    ],
    [{ check_suite: { head_sha: 'abc', pull_requests: [] } }, { commits: ['abc'] }],
    [{ sha: 'abc' }, { commits: ['abc'] }],
    [{ ref: 'refs/heads/fix/é' }, { branches: ['fix/é'] }],
    [{ ref: 'refs/tags/v1' }, {}],
  ])('say what %j concerns, sent as a form', async (event, concerns) => {
    const { forge } = await gitHubRig()
    const payload = JSON.stringify({ ...event, repository: { html_url: 'https://github.test/Acme/App' } })
    const body = new URLSearchParams({ payload }).toString()
    const headers = { 'content-type': 'application/x-www-form-urlencoded', 'x-hub-signature-256': sign(body) }
    expect(forge.readWebhook(Buffer.from(body), (name) => headers[name], 'secret')).toEqual({
      prs: [],
      commits: [],
      branches: [],
      ...concerns,
    })
  })
})
