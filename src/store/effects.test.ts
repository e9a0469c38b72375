import { expect, onTestFinished, test } from 'vitest'
import { onEachDatabase } from '../../test/support/databases.ts'
import { deferred } from '../../test/support/deferred.ts'
import { patiently } from '../../test/support/scratch.ts'
import { createDbosQueue } from './dbos-queue.ts'
import { ANY_HOST, addEffect, completeEffect, type Effect, pendingEffects } from './effects.ts'
import { createJobQueue, type EffectOutcome, type Worker } from './job-queue.ts'
import type { PostgresEngine } from './postgres.ts'

/** What the app does with a queue, on the host `here`. */
async function startQueue({ store, engine }, run: (effect: Effect) => Promise<EffectOutcome>) {
  const errors: unknown[] = []
  const complete: Worker['complete'] = (effect) => store.write(({ db }) => completeEffect(db, effect))
  const worker: Worker = { run, complete, onError: (_, error) => errors.push(error) }
  const jobs =
    'listen' in engine
      ? await createDbosQueue({ engine: engine as PostgresEngine, host: 'here', worker, warn: () => undefined })
      : createJobQueue('here', worker)
  let closing: Promise<void> | undefined
  const close = () => (closing ??= jobs.close())
  onTestFinished(close)
  for (const effect of await pendingEffects(store.db, 'here')) jobs.offer(effect)
  await jobs.start?.()

  async function ask(wanted: Partial<Effect>, fails = false) {
    const effect = await store.write(async (writing) => {
      const effect: Effect = { subject: 'task', kind: 'launch', host: 'here', revision: ++writing.revision, ...wanted }
      await addEffect(writing.db, effect)
      await jobs.enqueue?.(effect)
      if (fails) throw new Error('Rolled back')
      return effect
    })
    jobs.offer(effect)
  }
  const emptied = () => expect.poll(() => pendingEffects(store.db, 'here'), patiently).toEqual([])
  return { jobs, ask, errors, emptied, close }
}

onEachDatabase((emptyDatabase) => {
  test('an effect runs only once committed, on its own host or on any', async () => {
    const database = await emptyDatabase()
    const ran: string[] = []
    const { ask, emptied } = await startQueue(database, async ({ subject }) => void ran.push(subject))
    await expect(ask({ subject: 'undone' }, true)).rejects.toThrow('Rolled back')
    await ask({ subject: 'far', host: 'elsewhere' })
    await ask({ subject: 'own' })
    await ask({ subject: 'shared', host: ANY_HOST })
    await emptied()
    expect(ran.sort()).toEqual(['own', 'shared'])
    expect(await pendingEffects(database.store.db, 'elsewhere')).toMatchObject([{ subject: 'far' }])
  })

  test('those of one subject and kind take turns, and hold up no other', async () => {
    const held = deferred()
    const ran: string[] = []
    const { jobs, ask, emptied } = await startQueue(await emptyDatabase(), async ({ kind, revision }) => {
      ran.push(`${kind} ${revision}`)
      if (revision === 1) await held.promise
      return undefined
    })
    await ask({})
    await expect.poll(() => ran, patiently).toEqual(['launch 1'])
    for (const kind of ['launch', 'launch', 'deliver'] as const) await ask({ kind })
    await jobs.finished('task', 'deliver')
    expect([ran, jobs.isPending('task', 'launch')]).toEqual([['launch 1', 'deliver 4'], true])
    held.resolve()
    await emptied()
    expect(ran).toEqual(['launch 1', 'deliver 4', 'launch 3'])
    await expect.poll(() => jobs.isPending('task', 'launch'), patiently).toBe(false)
  })

  test('one that fails or waits runs again, and a long wait gives way to a new request', async () => {
    const outcomes = [
      () => Promise.reject(new Error('No')),
      async () => ({ againInMs: 50 }),
      async () => ({ againInMs: 3_600_000 }),
    ]
    let runs = 0
    const { ask, errors, emptied } = await startQueue(await emptyDatabase(), async () => outcomes[runs++]?.())
    await ask({})
    await expect.poll(() => runs, patiently).toBe(3)
    await ask({})
    await emptied()
    expect([runs, errors.length]).toEqual([4, 1])
  })

  test('what was running at a stop, and what no job stands for, runs after the next start', async () => {
    const database = await emptyDatabase()
    const [begun, held] = [deferred(), deferred()]
    const first = await startQueue(database, async () => {
      begun.resolve()
      await held.promise
      return undefined
    })
    await first.ask({ subject: 'cut' })
    await begun.promise
    const closed = first.close()
    held.resolve()
    await closed
    await database.store.write(({ db }) =>
      addEffect(db, { subject: 'restored', kind: 'launch', host: 'here', revision: 9 }),
    )

    const ran: string[] = []
    await (await startQueue(database, async ({ subject }) => void ran.push(subject))).emptied()
    expect(ran.sort()).toEqual(['cut', 'restored'])
  })
})
