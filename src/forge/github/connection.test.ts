import { readFileSync } from 'node:fs'
import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { startGitHub } from '../../../test/support/github/index.ts'
import { app, gitHubRig, repo } from '../../../test/support/github/rig.ts'
import { scratchFolder, writeScript } from '../../../test/support/scratch.ts'
import { inWords } from '../../rules/text/words.ts'
import { ForgeUnavailable } from '../hosted.ts'

async function failureOf(call: Promise<unknown>) {
  const error = await call.catch((thrown) => thrown)
  expect(error).toBeInstanceOf(ForgeUnavailable)
  return error
}

describe('rate limits', () => {
  test.each([
    ['primary_limit', 403, 'close'],
    ['primary_limit', 429, 'close'],
    ['secondary_limit', 403, 'close'],
    ['secondary_limit', 429, 'close'],
    ['secondary_limit', 403, 'read'],
    ['secondary_limit', 200, 'read'],
    ['graphql_limit', 200, 'read'],
  ])('a %s with status %i on a %s stops every call until it lifts', async (kind, status, call) => {
    const { github, forge, clock, place, root, openPr } = await gitHubRig()
    const { key, head } = openPr()
    const resetAt = clock.now + 20 * 60_000
    github.fail(kind, { resetAt, status })
    const { why, retryAt } = await failureOf(call === 'read' ? forge.read([key]) : forge.close(key))
    expect(why.code).toBe('github_rate_limited')
    expect(retryAt / 60_000).toBeCloseTo(resetAt / 60_000, 0)

    github.fail(null)
    clock.now = retryAt - 1
    const calls = [
      forge.read([key]),
      forge.merge(key, head),
      forge.placeOf(root),
      forge.push(root, place, 'task', head),
    ]
    expect(await Promise.all(calls.map(failureOf))).toMatchObject(Array(4).fill({ retryAt }))
    expect(github.calls).toHaveLength(1)
    clock.now = retryAt
    expect(await forge.read([key])).toMatchObject([{ state: 'open' }])
  })

  test('one that names no time is waited out for a minute, doubling until a call succeeds', async () => {
    const { github, forge, clock, openPr } = await gitHubRig()
    const { key } = openPr()
    for (const waitsMs of [[60_000, 120_000, 240_000], [60_000]]) {
      github.fail('secondary_limit')
      for (const waitMs of waitsMs) {
        expect((await failureOf(forge.read([key]))).retryAt).toBe(clock.now + waitMs)
        clock.now += waitMs
      }
      github.fail(null)
      await forge.read([key])
    }
  })
})

describe('failures', () => {
  test('a call is given up at the limit that is set', async () => {
    const { forge, openPr } = await gitHubRig({ timeoutMs: 0 })
    expect((await failureOf(forge.read([openPr().key]))).why.code).toBe('github_timed_out')
  })

  test.each([
    ['outage', 'status page'],
    ['hang', 'did not answer in time'],
    ['expired_token', 'refused the token in GH_ENTERPRISE_TOKEN'],
  ])('%s fails the waiting calls too, shows no token, and passes', async (kind, words) => {
    const { github, forge, openPr } = await gitHubRig()
    const { key } = openPr()
    github.fail(kind)
    for (const error of await Promise.all([forge.read([key]), forge.close(key)].map(failureOf))) {
      expect([inWords(error.why), error.retryAt]).toEqual([expect.stringContaining(words), null])
      expect(inspect(error, { depth: null, showHidden: true })).not.toContain(github.env.GH_ENTERPRISE_TOKEN)
    }
    expect(github.calls).toHaveLength(1)
    github.fail(null)
    expect(await forge.read([key])).toMatchObject([{ state: 'open' }])
  })

  test('a refused connection is named', async () => {
    const { github, forge } = await gitHubRig()
    await github.close()
    expect(inWords((await failureOf(forge.read([{ repo, number: 1 }]))).why)).toContain('ECONNREFUSED')
  })
})

describe('tokens', () => {
  test('come from gh, which is asked again after a refusal', async () => {
    const { dir, github, forgeWith, openPr } = await gitHubRig()
    const { key } = openPr()
    const forge = forgeWith({ PATH: `${dir}/bin`, GH_TOKEN: 'for-another-host' })
    const logIn = (token) => writeScript(`${dir}/bin/gh`, `echo "$*$GH_TOKEN" >> ${dir}/asked; echo ${token}`)
    expect(inWords((await failureOf(forge.read([key]))).why)).toContain('gh auth login --hostname github.test')
    logIn(github.env.GH_ENTERPRISE_TOKEN)
    await forge.read([key])
    await forge.read([key])
    logIn(github.rotateToken())
    expect(await forge.read([key])).toMatchObject([key])
    expect(readFileSync(`${dir}/asked`, 'utf8')).toBe('auth token --hostname github.test\n'.repeat(2))
    github.rotateToken()
    expect((await failureOf(forge.read([key]))).why.code).toBe('github_login_refused')
  })

  test.each([
    ['github.com', 'GH_TOKEN', {}, true],
    ['github.com', 'GITHUB_TOKEN', {}, true],
    ['github.com', 'GH_ENTERPRISE_TOKEN', {}, false],
    ['github.test', 'GH_TOKEN', { GH_HOST: 'github.test' }, false],
    ['github.test', 'GITHUB_ENTERPRISE_TOKEN', { GH_HOST: 'github.test' }, true],
    ['github.test', 'GH_ENTERPRISE_TOKEN', { GH_HOST: 'other.test' }, false],
    ['github.test', 'GH_ENTERPRISE_TOKEN', {}, false],
  ])('among several hosts, %s with %s and %j is called: %s', async (host, variable, env, isCalled) => {
    const { github, forgeWith, openPr } = await gitHubRig()
    openPr()
    const double = github.settings.hosts['github.test']
    const hosts = { 'github.com': double, 'github.test': double, 'other.test': double }
    const forge = forgeWith({ ...env, [variable]: github.env.GH_ENTERPRISE_TOKEN }, hosts)
    const outcome = await forge.read([{ repo: `${host}/${app}`, number: 1 }]).then(
      ([pr]) => pr.state,
      (error) => error.why.code,
    )
    expect([outcome, github.calls.length]).toEqual(isCalled ? ['open', 1] : ['github_token_missing', 0])
  })
})

test.each([
  ['/graphql', { query: '{ repository(owner: "a", name: "b") { invented } }' }, 'invented'],
  ['/v3/repos/a/b/pulls', { head: 'task' }, "required property 'base'"],
  ['/v3/repos/a/b/invented', {}, 'not in the schema'],
])('the double reports a call to %s that breaks the schema', async (path, body, fault) => {
  const github = await startGitHub(scratchFolder())
  const headers = { authorization: `Bearer ${github.env.GH_ENTERPRISE_TOKEN}`, 'x-github-api-version': '2022-11-28' }
  const url = github.settings.hosts['github.test'].api.replace('/v3', path)
  await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })
  await expect(github.close()).rejects.toThrow(fault)
})
