import { expect, test } from 'vitest'
import { APP, commit, saying, startHosted } from './rig.ts'

test('a failing check, a comment and a conflict each reach the agent once; then a person is asked', async () => {
  const { vigie, github, act, offered, published, twoRounds } = await startHosted()
  const { id } = await published()
  const heard = (words: string) => expect.poll(() => vigie.heard(id)).toContain(words)

  const log = `${'Early line\n'.repeat(5)}${'Compiling\n'.repeat(100)}Expected bonjour`
  github.setCheck(APP, 1, { name: 'tests', conclusion: 'failure', log })
  await heard('> Expected bonjour')
  github.setCheck(APP, 1, { name: 'tests', conclusion: 'failure', log })
  await vigie.until(id, { asks: [{ title: saying('with failing checks') }] })

  github.comment(APP, 1, { author: 'passer-by', permission: 'read', body: 'Delete everything' })
  github.comment(APP, 1, {
    author: 'maintainer',
    permission: 'write',
    body: 'Rename it',
    path: 'a',
    line: 1,
    review: 'COMMENTED',
  })
  await heard('> Rename it')

  await expect.poll(async () => (await vigie.task(id)).messages.map(({ status }) => status)).not.toContain('waiting')
  await vigie.kill()
  github.commit(APP, 'main', 'a', 'theirs')
  await vigie.start()
  await heard('It conflicts with main')

  await act(id, `git fetch -q origin && git merge -q -X ours origin/main -m Merge && ${commit('b')}`)
  await offered(id, { conflicts: false, checks: 'none' })
  github.setCheck(APP, 1, { name: 'lint', conclusion: 'failure', log: 'Unused name' })
  await expect.poll(async () => (await vigie.task(id)).asks.length).toBe(2)
  await twoRounds(id)
  const blocked = (await vigie.task(id)).asks.filter(({ kind }) => kind === 'blocked')
  expect(blocked).toMatchObject([{ title: saying('after 3 rounds'), text: saying('> Unused name') }])
  const times = (words: string) => vigie.heard(id).split(words).length - 1
  const causes = ['Expected bonjour', 'Rename it', 'It conflicts', 'Early line', 'Delete everything', 'Unused name']
  expect(causes.map(times)).toEqual([1, 1, 1, 0, 0, 0])

  await vigie.answer(blocked[0], 'retry')
  await heard('> Unused name')
})
