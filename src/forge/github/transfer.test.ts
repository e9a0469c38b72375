import { describe, expect, test, vi } from 'vitest'
import { commitFile, git, makeRepo } from '../../../test/support/git.ts'
import { app, gitHubRig, repo } from '../../../test/support/github/rig.ts'
import { writeScript } from '../../../test/support/scratch.ts'

describe('places', () => {
  test('a checkout with no GitHub remote has none, and makes no call', async () => {
    const { dir, github, forge } = await gitHubRig()
    const other = makeRepo(dir, { name: 'other' })
    expect(await forge.placeOf(other)).toBeNull()
    git(other, 'remote', 'add', 'origin', dir)
    expect([await forge.placeOf(other), await forge.remotesOf(other), github.calls]).toEqual([null, [], []])
  })

  test.each([
    [undefined, 'origin'],
    ['me/app', 'origin'],
    ['me/app', 'upstream'],
  ])('with the fork %s, PRs go to acme/app, whose base is fetched into %s', async (fork, remote) => {
    const { github, forge, root, place } = await gitHubRig({ fork })
    if (remote === 'upstream') git(root, 'remote', 'add', 'upstream', `https://${repo}`)
    expect([await forge.placeOf(root), await forge.placeOf(root)]).toEqual([place, place])
    expect(github.calls).toHaveLength(1)
    const before = git(root, 'rev-parse', 'main')
    const base = github.commit(app, 'main', 'b', 'b')
    await forge.fetchBase(root, place, 'main')
    expect(git(root, 'rev-parse', `${remote}/main`, 'main')).toBe(`${base}\n${before}`)
  })

  test('follows `upstream` for a fork of a fork, and `pushDefault`', async () => {
    const { github, forge, root } = await gitHubRig({ fork: 'team/app' })
    github.host(root, 'me/app', { forkOf: 'team/app' })
    expect(await forge.placeOf(root)).toMatchObject({ target: 'github.test/team/app' })
    git(root, 'remote', 'add', 'upstream', 'git@github.test:acme/app.git')
    git(root, 'remote', 'add', 'team', 'ssh://git@github.test/team/app')
    expect(await forge.placeOf(root)).toEqual({ target: repo, source: 'github.test/me/app', remote: 'origin' })
    git(root, 'config', 'remote.pushDefault', 'team')
    expect(await forge.placeOf(root)).toEqual({ target: repo, source: 'github.test/team/app', remote: 'team' })
  })

  test('refuses a repository that the token cannot see', async () => {
    const { github, forge, root } = await gitHubRig()
    github.deleteRepo(app)
    await expect(forge.placeOf(root)).rejects.toThrow('the token cannot see it')
  })
})

describe('pushing', () => {
  function rewrite(root: string, content: string) {
    git(root, 'reset', '--hard', 'main')
    return commitFile(root, 'a', content)
  }

  test.each(['*', 'main'])('sends that commit alone, and replaces its own (tracking %s)', async (tracked) => {
    const { forge, root, bare, place } = await gitHubRig()
    git(root, 'remote', 'set-branches', 'origin', tracked)
    for (const content of ['first', 'second']) {
      const head = rewrite(root, content)
      commitFile(root, 'later', 'later')
      await forge.push(root, place, 'task', head)
      await forge.push(root, place, 'task', head)
      expect(git(bare, 'rev-parse', 'task')).toBe(head)
    }
  })

  test('replaces the agent’s push, but never someone else’s, even once fetched', async () => {
    const { github, forge, root, bare, place, pushFile } = await gitHubRig()
    pushFile()
    await forge.push(root, place, 'task', rewrite(root, 'second'))
    const theirs = github.commit(app, 'task', 'b', 'theirs')
    const head = rewrite(root, 'third')
    await expect(forge.push(root, place, 'task', head)).rejects.toThrow('not pushed from here')
    git(root, 'fetch')
    await expect(forge.push(root, place, 'task', head)).rejects.toThrow('not pushed from here')
    expect(git(bare, 'rev-parse', 'task')).toBe(theirs)
  })

  test('tells a rule’s refusal from a host that cannot be reached', async () => {
    const { github, forge, root, bare, place } = await gitHubRig()
    const head = commitFile(root, 'a', 'a')
    writeScript(`${bare}/hooks/pre-receive`, 'echo Commits must be signed; exit 1')
    await expect(forge.push(root, place, 'task', head)).rejects.toThrow('Commits must be signed')
    await expect(forge.push(root, place, '--all', head)).rejects.toThrow('not a valid branch name')

    await github.close()
    vi.stubEnv('GIT_ALLOW_PROTOCOL', 'http')
    vi.stubEnv('no_proxy', '127.0.0.1')
    git(root, 'config', 'remote.origin.pushurl', github.settings.hosts['github.test'].api.replace('//', '//me:hidden@'))
    const error = await forge.push(root, place, 'task', head).catch((thrown) => thrown)
    expect(error.why.code).toBe('github_git_unreachable')
    expect(error.why.params.output).not.toContain('hidden')
  })
})
