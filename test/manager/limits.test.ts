import { expect, test } from 'vitest'
import { inboxTitles, noticesOf, outcomes, puppet } from '../support/background.ts'
import { use } from '../support/chat.ts'
import { deferred } from '../support/deferred.ts'
import { git } from '../support/git.ts'
import { startManagedVigie } from '../support/manager.ts'
import { script } from '../support/shell-tasks.ts'

test('a manager that misbehaves meets the cap, human control and the need for a fact', async () => {
  const { vigie, manager } = await startManagedVigie()
  const [busy, merging] = [await puppet(vigie), await puppet(vigie, `${script.commit('a.txt')}; ${script.finish}`)]
  const merge = await vigie.ask(merging.id, 'merge')

  const capped = manager.next('task', [
    use('nudge_agent', { task: merging.id, text: 'Merge your branch' }),
    use('nudge_agent', { task: busy.id, text: 'See the README' }),
    use('reword_ask', { ask: busy.askId(1), question: 'Which port should the API use?' }),
    use('put_question', { on: busy.id, question: 'Is TLS needed?' }),
    use('withdraw_ask', { ask: busy.askId(2), reason: 'The prompt says so' }),
    use('withdraw_ask', { ask: busy.askId(2), reason: 'Again' }),
    use('send_notice', { about: busy.id, kind: 'progress', heading: 'Half way' }),
    async () => {
      await busy.ask('Which host?')
      return use('reword_ask', { ask: busy.askId(3), question: 'Which host should the API use?' })
    },
    use('correct_task', { task: busy.id, claim: 'merged' }),
  ])
  await busy.ask('Which port?')
  expect(outcomes(await capped)).toEqual(['hands_off_other_task', ...Array(7).fill('ok'), 'hands_off_capped'])
  await busy.hears('From Vigie’s manager, not from the person: See the README')
  await busy.ask('Which user?')
  await vigie.until(busy.id, {
    follows: expect.stringMatching(/^Manager capped until/),
    asks: [{}, {}, { title: 'Which user?' }],
  })
  await busy.answer(1, '8080')
  await busy.hears('My answer to “Which port?”: 8080')
  expect([manager.turns('task').length, await noticesOf(vigie, 'progress')]).toMatchObject([
    1,
    [{ heading: 'Manager: Half way' }],
  ])

  const tidied = manager.next('chat', [use('close_ask', { ask: busy.askId(3), quote: 'is moot' })])
  await vigie.call('POST /api/chat/messages', { text: 'The host question is moot now' })
  expect(outcomes(await tidied)).toEqual(['ok'])
  const { ending } = await vigie.call('GET /api/asks/{id}', { id: busy.askId(3) })
  expect(ending).toMatchObject({ channel: 'chat', evidence: 'The host question is moot now', reopenable: true })

  await vigie.tell(merging.id, 'I will merge it myself')
  const closeMerge = use('close_ask', { ask: merge.id, quote: 'merge it' })
  const overruled = manager.next('task', [
    closeMerge,
    async () => {
      await vigie.call('POST /api/tasks/{id}/control', { id: merging.id, control: 'human' })
      return use('nudge_agent', { task: merging.id, text: 'Merge your branch' })
    },
    use('reword_ask', { ask: merging.askId(2), question: 'Shall I merge?' }),
    async () => {
      git(vigie.repo, 'merge', '--quiet', (await vigie.task(merging.id)).branch ?? '')
      return use('correct_task', { task: merging.id, claim: 'stale' })
    },
  ])
  await merging.ask('Anything else?')
  const turn = await overruled
  expect(outcomes(turn)).toEqual(['close_needs_fact', 'hands_off_human', 'hands_off_human', 'ok'])
  expect([turn.results[3], vigie.heard(merging.id)]).toEqual([
    'Checked. The task is done. Open asks: none.',
    expect.not.stringContaining('Merge your branch'),
  ])
})

test('asks and answers go on while it is dead or paused, it catches up once, and a crash doubles nothing', async () => {
  const { vigie, manager } = await startManagedVigie()
  const [one, two] = [await puppet(vigie), await puppet(vigie)]

  manager.next('task', [{ fail: 'billing' }])
  await one.ask('Which port?')
  expect(await inboxTitles(vigie)).toEqual(['Which port?'])
  await expect.poll(() => noticesOf(vigie, 'blocked')).toHaveLength(1)
  await vigie.call('POST /api/manager', { action: 'pause' })
  await two.ask('Which host?')
  await two.ask('Which user?')
  await two.answer(2, 'nobody')
  await two.hears('nobody')
  expect([await inboxTitles(vigie), manager.turns().length]).toEqual([['Which port?', 'Which host?'], 1])

  const caughtUp = manager.next('patrol', [
    use('put_question', { on: 'workspace', question: 'Use staging everywhere?' }),
  ])
  await vigie.call('POST /api/manager', { action: 'resume' })
  const { prompt } = await caughtUp
  expect(prompt).toMatch(/catch-up.*Which port\?.*Which host\?/s)
  expect(prompt).not.toContain('Which user?')

  const acts = [
    use('nudge_agent', { task: one.id, text: 'See the README' }),
    use('send_notice', { about: 'workspace', kind: 'custom', heading: 'Ports are unsettled' }),
  ]
  const [hasActed, never] = [deferred(), deferred()]
  function hang() {
    hasActed.resolve()
    return { say: 'Done.', until: never.promise }
  }
  manager.next('task', [...acts, hang])
  const again = manager.next('task', acts)
  await one.ask('Which protocol?')
  await hasActed.promise
  await one.hears('See the README')
  await vigie.kill()
  await vigie.start()
  const rerun = await again
  never.resolve()
  expect(outcomes(rerun)).toEqual(['manager_did_already', 'manager_did_already'])
  expect(rerun.prompt).toMatch(/yours to withdraw.*Use staging everywhere\?/s)
  expect([vigie.heard(one.id).split('See the README').length - 1, (await noticesOf(vigie, 'custom')).length]).toEqual([
    1, 1,
  ])

  const merging = await puppet(vigie, `${script.commit('a.txt')}; ${script.finish}`)
  await vigie.ask(merging.id, 'merge')
  const told = manager.next('patrol', [
    use('put_question', { on: 'workspace', question: 'Which staging host?' }),
    use('withdraw_ask', { ask: 'patrol-a2', reason: 'There is only one' }),
    use('withdraw_ask', { ask: one.askId(1), reason: 'Not mine' }),
    use('put_question', { on: merging.id, question: 'Merge it?' }),
  ])
  await vigie.answer(await vigie.call('GET /api/asks/{id}', { id: 'patrol-a1' }), 'Yes, staging')
  expect((await told).prompt).toMatch(/<person [^>]*>\nYes, staging/)
  expect((await told).prompt).not.toContain('catch-up')
  expect(outcomes(await told)).toEqual(['ok', 'ok', 'withdraw_not_own', 'hands_off_merge'])
  const withdrawn = await vigie.call('GET /api/asks/{id}', { id: 'patrol-a2' })
  expect(withdrawn.ending).toMatchObject({ by: 'manager', evidence: 'There is only one' })

  await vigie.call('POST /api/manager', { action: 'off' })
  await vigie.until(one.id, { control: 'human', follows: 'You have control' })
})
