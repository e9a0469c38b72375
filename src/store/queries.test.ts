import { expect, test } from 'vitest'
import { onEachDatabase } from '../../test/support/databases.ts'
import {
  certifiedTask,
  dialogs,
  doneTask,
  MINUTE,
  PERSON,
  POLICY,
  queuedTask,
  runningTask,
  START,
  type TaskWorld,
} from '../../test/support/task-world.ts'
import { newPerson } from '../app/people.ts'
import { beginChange } from '../rules/change.ts'
import { absorbTask } from '../rules/tasks/adoption.ts'
import { LABELS } from '../rules/tasks/task.ts'
import { lossChanged } from '../rules/workspace/workspace.ts'
import { findAsk, listOpenAsks, listSettledAsks } from './ask-queries.ts'
import { knownTranscripts, loadCursor, saveCursor } from './cursors.ts'
import { addEffect, pendingEffects } from './effects.ts'
import { appendJournal, readJournal } from './journal.ts'
import { addPerson, listPeople } from './people.ts'
import { addRepo, listRepos, removeRepo } from './repos.ts'
import type { Store } from './store.ts'
import {
  changesSince,
  countWorking,
  currentRevision,
  dueTaskIds,
  followedTaskIds,
  latestMessages,
  listTasks,
  nextDeadlineAt,
  queuedTasks,
  setDeadline,
  type TaskFilter,
  taskIdsLabelled,
  taskIdsOfConversation,
} from './task-queries.ts'
import { loadTask, retireAbsorbed, saveTask } from './tasks.ts'
import { addTaskTokens, tokenSums } from './token-counts.ts'
import { addTurnCounts } from './turn-counts.ts'
import { loadWorkspace, saveWorkspace } from './workspace.ts'

/** Saves each task with its settled asks and messages too, as the change that settled them would have. */
async function save(store: Store, ...worlds: TaskWorld[]) {
  for (const world of worlds) {
    const settled = world
      .messages()
      .filter(({ status }) => status === 'delivered')
      .map(({ text, ...message }) => ({ ...message, why: null }))
    const task = { ...world.task, asks: world.asks(), messages: [...settled, ...world.task.messages] }
    await store.write(async (writing) => {
      await saveTask(writing, await loadTask(writing.db, task.id), task, world.deadlineAt)
      await appendJournal(writing, task.id, world.journal.splice(0))
    })
  }
}

async function listed({ db }: Store, filter: Partial<TaskFilter> = {}) {
  const { items, next } = await listTasks(db, { labels: LABELS, limit: 10, ...filter })
  return { ids: items.map(({ id }) => id), next }
}

onEachDatabase((emptyDatabase) => {
  test('tokens are summed by day, goal and spender', async () => {
    const { store } = await emptyDatabase()
    const { db } = store
    await save(store, queuedTask())
    await db.updateTable('tasks').set({ goal: 'goal-a' }).execute()
    for (const day of ['2030-01-01', '2030-01-02', '2030-01-02']) await addTaskTokens(db, day, 'task', 3e9)
    for (const [lane, subject, tokens] of [
      ['task', 'task', 1],
      ['goal', 'goal-a', 10],
      ['patrol', '', 100],
    ] as const)
      await addTurnCounts(db, { day: '2030-01-02', lane, subject }, { tokens })
    expect((await tokenSums(db, '2030-01-02')).sort((one, other) => one.tokens - other.tokens)).toEqual([
      { day: '2030-01-02', goal: 'goal-a', spender: 'manager', tokens: 11 },
      { day: '2030-01-02', goal: null, spender: 'manager', tokens: 100 },
      { day: '2030-01-02', goal: 'goal-a', spender: 'tasks', tokens: 6e9 },
    ])
    expect((await listed(store, { ids: ['task', 'other'] })).ids).toEqual(['task'])
    expect((await listed(store, { ids: ['other'] })).ids).toEqual([])
  })

  test('a task comes back as it was saved, with only what can still change, in order', async () => {
    const { store } = await emptyDatabase()
    const world = certifiedTask({ title: 'Nul \0, half \ud83d and 日本語' })
    world.show(dialogs.question(Array.from({ length: 12 }, (_, index) => `Question ${index}?`)))
    world.close(world.ask('Closed?', { key: 'a\0b' }))
    for (const words of ['One', 'Two']) world.tell(words)
    await save(store, world)
    expect(await loadTask(store.db, 'task')).toEqual(world.task)
    expect(await loadTask(store.db, 'other')).toBeNull()
    expect((await latestMessages(store.db, 'task', 3)).map(({ status }) => status)).toEqual([
      'delivered',
      'waiting',
      'waiting',
    ])
    expect((await latestMessages(store.db, 'task', 1))[0].body.params.words).toBe('Two')
  })

  test('tasks are listed newest first, by page, label, repository and title', async () => {
    const { store } = await emptyDatabase()
    await save(
      store,
      queuedTask({ id: 'a', title: '100% done' }),
      runningTask({ id: 'b', title: 'ＡＰＩ_keys', repo: 'site' }),
      doneTask({ id: 'c', title: 'C:\\temp' }),
      runningTask({ id: 'd' }),
    )
    const first = await listed(store, { limit: 3 })
    expect(first.ids).toEqual(['d', 'c', 'b'])
    expect(await listed(store, { limit: 3, after: Number(first.next) })).toEqual({ ids: ['a'], next: null })
    const filters: [Partial<TaskFilter>, string[]][] = [
      [{ labels: ['working', 'queued'] }, ['d', 'b', 'a']],
      [{ labels: ['idle'] }, []],
      [{ repo: 'site' }, ['b']],
      [{ search: 'api' }, ['b']],
      [{ search: '%' }, ['a']],
      [{ search: '_' }, ['b']],
      [{ search: '\\' }, ['c']],
      [{ search: 'd' }, ['d', 'a']],
      [{ search: 'a\0' }, []],
    ]
    for (const [filter, ids] of filters) expect((await listed(store, filter)).ids, JSON.stringify(filter)).toEqual(ids)
  })

  test('a host finds what it follows, what holds its slots, and what waits for one', async () => {
    const { store } = await emptyDatabase()
    const adopted = queuedTask({
      id: 'adopted',
      adopted: [
        { type: 'wrote', at: START },
        { type: 'conversation', id: 'talk', transcript: '/talk' },
      ],
    })
    await save(
      store,
      queuedTask({ id: 'z' }),
      queuedTask({ id: 'a' }),
      runningTask({ id: 'own' }),
      runningTask({ id: 'far', host: 'elsewhere' }),
      adopted,
    )
    expect(await followedTaskIds(store.db, 'here', 'launched')).toEqual(['own'])
    expect(await followedTaskIds(store.db, 'here', 'adopted')).toEqual(['adopted'])
    expect(await countWorking(store.db, 'here')).toBe(1)
    expect((await queuedTasks(store.db)).map(({ id }) => id)).toEqual(['z', 'a'])
    expect(await taskIdsLabelled(store.db, ['working'])).toEqual(['own', 'far', 'adopted'])
    expect(await taskIdsOfConversation(store.db, 'talk')).toEqual(['adopted'])
  })

  test('deadlines come earliest first', async () => {
    const { store } = await emptyDatabase()
    expect(await nextDeadlineAt(store.db, 'here')).toBeNull()
    await save(store, queuedTask({ id: 'never' }), runningTask({ id: 'late' }), runningTask({ id: 'soon' }))
    await store.write(({ db }) => setDeadline(db, 'soon', START + MINUTE))
    expect(await nextDeadlineAt(store.db, 'here')).toBe(START + MINUTE)
    expect(await dueTaskIds(store.db, 'here', START + MINUTE, 10)).toEqual(['soon'])
    expect(await dueTaskIds(store.db, 'here', START + 3 * MINUTE, 10)).toEqual(['soon', 'late'])
  })

  test('asks are found open or lately settled, with their task or as the workspace’s', async () => {
    const { store } = await emptyDatabase()
    const world = runningTask()
    const [old, recent, latest, open] = ['Old?', 'Recent?', 'Latest?', 'Open?'].map((question) => world.ask(question))
    for (const ask of [old, recent, latest]) {
      world.pass(MINUTE)
      world.close(ask)
    }
    await save(store, world)
    const before = await loadWorkspace(store.db)
    const change = beginChange(before, { now: START, actor: PERSON, policy: POLICY })
    lossChanged(change, world.task, true)
    await store.write((writing) => saveWorkspace(writing, before, change.unit))

    expect(await loadWorkspace(store.db)).toEqual(change.unit)
    const found = (await listOpenAsks(store.db)).map(({ ask, task }) => [ask.id, task?.id ?? null])
    expect(found.sort()).toEqual([
      [open.id, 'task'],
      ['workspace-a1', null],
    ])
    expect((await listSettledAsks(store.db, START + 2 * MINUTE, 10)).map(({ ask }) => ask.id)).toEqual([
      latest.id,
      recent.id,
    ])
    expect([(await findAsk(store.db, old.id))?.ask, await findAsk(store.db, 'none')]).toEqual([world.latest(old), null])
    expect(await changesSince(store.db, 0)).toMatchObject([
      { taskId: 'task' },
      { taskId: null, revision: await currentRevision(store.db) },
    ])
  })

  test('the journal is read newest first, a page at a time, and changes from any revision', async () => {
    const { store } = await emptyDatabase()
    const world = doneTask()
    const written = [...world.journal]
    await save(store, world)
    const revision = await currentRevision(store.db)
    await save(store, runningTask({ id: 'other' }))
    const first = await readJournal(store.db, ['task'], { limit: 2 })
    const rest = await readJournal(store.db, ['task'], { limit: 100, after: Number(first.next) })
    expect([...first.items, ...rest.items].reverse()).toEqual(
      written.map((entry, index) => ({ ...entry, number: index + 1 })),
    )
    expect([rest.next, await changesSince(store.db, revision)]).toEqual([
      null,
      [{ taskId: 'other', revision: revision + 1 }],
    ])
  })

  test('a task merged into another leads to it, and hands over its asks, messages and read positions', async () => {
    const { store } = await emptyDatabase()
    const [survivor, twin] = [runningTask(), runningTask({ id: 'twin' })]
    const [settled, open] = [twin.ask('Settled?'), twin.ask('Open?')]
    twin.answer(settled, 'Red')
    await save(store, survivor, twin)
    await store.write(async (writing) => {
      await saveCursor(writing.db, 'task', '/talk', { offset: 1 })
      await saveCursor(writing.db, 'twin', '/talk', { offset: 9 })
      await addEffect(writing.db, { subject: 'twin', kind: 'deliver', revision: 1, host: 'here' })
      await retireAbsorbed(writing, 'twin', 'task')
    })
    survivor.server((change) => absorbTask(change, twin.task))
    await save(store, survivor)

    expect(await loadTask(store.db, 'twin')).toMatchObject({
      id: 'task',
      asks: [{ id: open.id }],
      messages: [{ askId: settled.id }],
    })
    expect((await findAsk(store.db, settled.id))?.task?.id).toBe('task')
    expect([(await listed(store)).ids, await followedTaskIds(store.db, 'here', 'launched')]).toEqual([
      ['task'],
      ['task'],
    ])
    expect([await loadCursor(store.db, 'task', '/talk'), await pendingEffects(store.db, 'here')]).toEqual([
      { offset: 9 },
      [],
    ])
  })

  test('a deadline with a fraction is kept, and never falls early', async () => {
    const { store } = await emptyDatabase()
    await store.write((writing) => saveTask(writing, null, runningTask().task, START + 0.25))
    expect(await nextDeadlineAt(store.db, 'here')).toBe(START + 1)
    await setDeadline(store.db, 'task', START + 1.5)
    expect(await nextDeadlineAt(store.db, 'here')).toBe(START + 2)
  })

  test('people, repositories and read positions are kept', async () => {
    const { store } = await emptyDatabase()
    const owner = newPerson('owner', 'Owner', 'owner')
    await save(store, runningTask())
    await store.write(async ({ db }) => {
      await addPerson(db, owner)
      for (const name of ['site', 'old', 'app']) await addRepo(db, { name, host: 'here', path: `/${name}` }, START)
      await removeRepo(db, 'old')
      for (const offset of [1, 2]) await saveCursor(db, 'task', '/1100', { offset })
    })
    expect(await listPeople(store.db)).toEqual([owner])
    expect((await listRepos(store.db)).map(({ path }) => path)).toEqual(['/app', '/site'])
    expect([await loadCursor(store.db, 'task', '/1100'), await loadCursor(store.db, 'task', '/0')]).toEqual([
      { offset: 2 },
      null,
    ])
    const paths = Array.from({ length: 1200 }, (_, index) => `/${index}`)
    expect(await knownTranscripts(store.db, paths)).toEqual(new Map([['/1100', 'task']]))
  })
})
