import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { git, makeRepo } from '../support/git.ts'
import { PROJECT } from '../support/sandbox.ts'
import { depositFiles, endDay, subjects } from '../support/shared-checkout.ts'
import { startVigie } from '../support/vigie.ts'

const example = /## Example\n(.*?)\n## /s.exec(readFileSync(join(PROJECT, 'docs/waves.md'), 'utf8'))[1]
const blocks = (language: string) =>
  [...example.matchAll(/```(\w+)\n(.*?)```/gs)].filter((found) => found[1] === language).map((found) => found[2])
const anyRun = (output: string) =>
  output
    .trim()
    .replace(/WAVE-\d{8}/g, 'WAVE')
    .replace(/\b[0-9a-f]{7,40}\b/g, 'HASH')

test('the manual’s example works as written; then eleven tickets make two waves, and a push follows the pins', async () => {
  const vigie = await startVigie({ config: { waves: { endOfDay: 'off' } } })
  const [addon, game] = ['addon', 'game'].map((name) => makeRepo(vigie.folder, { name }))
  const env = { ...vigie.env, PATH: `${join(vigie.home, 'bin')}:${vigie.env.PATH}` }
  let printed = ''
  for (const block of blocks('sh')) {
    const [, repo] = /^# The task in (\w+)/.exec(block) ?? []
    if (!repo) printed = (await execa('bash', ['-ec', block], { cwd: vigie.folder, env, extendEnv: false })).stdout
    else await vigie.until((await vigie.launch({ repo, prompt: block })).id, { certificate: { verified: true } })
  }
  expect(anyRun(printed)).toBe(anyRun(blocks('text')[0]))
  expect(git(addon, 'show', '--format=%b', '--name-only')).toMatch(/^Changes: C-1\s+CHANGELOG.md$/)
  expect(git(game, 'show', '--format=', 'HEAD~', '--', 'docs/ledger.md')).toMatch(/\+\| T-2 \| committed \| WAVE-/)

  const earlier = [addon, game].map((root) => subjects(root).length)
  for (let number = 1; number <= 11; number++) await depositFiles(vigie, number % 2 ? game : addon, { [number]: 'x\n' })
  await vigie.call('POST /api/queue/lines', { repo: 'addon', path: 'CHANGELOG.md', text: '- More' })
  const { items, next } = await vigie.call('GET /api/tickets', { limit: 2 })
  expect([items.map(({ rank, repo, check }) => `${rank} ${repo} ${check}`), next]).toEqual([
    ['1 game none', '2 addon passed'],
    '4',
  ])
  const needless = await vigie.cli('wave', '--trigger', 'needed')
  expect([needless.exitCode, needless.stderr]).toEqual([1, expect.stringContaining('no wave is needed')])

  const { waves } = await endDay(vigie)
  const steps = waves.map(({ verdicts }) => verdicts.map(({ repo, kind }) => `${repo[0]}-${kind}`).join(' '))
  expect(steps).toEqual([
    'a-ticket a-ticket a-ticket a-ticket a-shared g-pin g-ticket g-ticket g-ticket g-ticket g-shared',
    'a-ticket a-shared g-pin g-ticket g-ticket g-shared',
  ])
  const since = [addon, game].map((root, index) =>
    subjects(root)
      .slice(earlier[index])
      .join()
      .replace(/Write |WAVE-\d+-\d-/g, ''),
  )
  expect(since).toEqual(['2,4,6,8,SHARED,10', '1,3,5,7,SHARED,9,11,SHARED'])
  const [last, ...before] = git(addon, 'rev-list', '-6', 'HEAD').split('\n')
  const pinned = (revision: string) => git(game, 'show', `${revision}:addon.pin`).match(/[0-9a-f]{40}/g)
  expect([pinned('HEAD'), pinned('HEAD~3')]).toEqual([[last], [before[0], ...before.slice(1).reverse()]])

  await expect(vigie.call('POST /api/queue/push', {})).rejects.toMatchObject({ code: 'push_no_remote' })
  for (const root of [addon, game]) {
    git(vigie.folder, 'init', '--quiet', '--bare', `${root}.git`)
    git(root, 'remote', 'add', 'origin', `${root}.git`)
  }
  await depositFiles(vigie, addon, { last: 'x\n' })
  await expect(vigie.call('DELETE /api/repos/{name}', { name: 'addon' })).rejects.toMatchObject({ status: 409 })
  expect((await vigie.cli('push', 'game')).stdout).toMatch(/Write last.*Pushed addon to origin\/main.*Pushed game/s)
  for (const root of [addon, game]) expect(git(`${root}.git`, 'rev-parse', 'main')).toBe(git(root, 'rev-parse', 'HEAD'))
})
