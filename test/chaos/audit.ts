import { copyFileSync, mkdtempSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { nodeTransport } from '../../src/client/node-transport.ts'
import { git } from '../support/git.ts'
import { contentOf } from '../support/shell-tasks.ts'
import { allTasks } from './agents.ts'
import type { Entry } from './ledger.ts'
import type { Rig } from './rig.ts'

const linesOf = (text: string | null) => text?.split('\n').filter(Boolean) ?? []
const holding = (lines: string[], words: string) => lines.filter((line) => line.includes(words)).length

async function journalOf(rig: Rig, id: string) {
  const entries = []
  for (let after: string | null | undefined; after !== null; ) {
    const page = await rig.call('GET /api/tasks/{id}/journal', { id, limit: 1000, after })
    entries.push(...page.items)
    after = page.next
  }
  return entries.reverse()
}

async function traceTask(rig: Rig, id: string) {
  const task = await rig.call('GET /api/tasks/{id}', { id })
  const journal = await journalOf(rig, id)
  const headers = { authorization: `Bearer ${rig.address.token}` }
  const download = async ({ sha256 }: { sha256: string }) => {
    const url = `${rig.address.url}/api/tasks/${id}/files/${sha256}`
    return (await nodeTransport({ method: 'GET', url, headers, body: null })).body
  }
  return {
    ...task,
    journal,
    reports: journal.filter(({ by }) => by === 'agent').map(({ text, evidence }) => `${text} ${evidence}`),
    downloads: await Promise.all(task.files.map(download)),
    heard: linesOf(contentOf(join(rig.folder, task.title, 'heard'))),
    pids: linesOf(contentOf(join(rig.folder, task.title, 'starts'))).map(Number),
  }
}

type Trace = Awaited<ReturnType<typeof traceTask>>

/** How often the act shows, in each place where it must. */
function sightings(rig: Rig, { kind, words }: Entry, task: Trace, commits: string[]): Record<string, number> {
  const reported = { 'the journal': holding(task.reports, words) }
  const heard = { 'the agent’s terminal': holding(task.heard, words) }
  const listed = (items: { text: string }[]) => items.filter(({ text }) => text.includes(words))
  switch (kind) {
    case 'launch':
      return { 'the agent’s starts': words === task.title ? task.pids.length : 0 }
    case 'answer':
    case 'message':
      return { 'the messages': listed(task.messages).length, ...heard }
    case 'amendment': {
      const isSuperseded = task.amendments.some(({ text, status }) => text === words && status === 'superseded')
      return { 'the amendments': listed(task.amendments).length, ...(isSuperseded ? {} : heard) }
    }
    case 'delivery':
      return { ...reported, 'the delivered files': holding(task.downloads, words) }
    case 'finish':
      return {
        ...reported,
        'the certificate': Number(task.certificate?.verified === true),
        git: holding(commits, words),
      }
    case 'merge':
      return { 'the PRs': task.prs.filter(({ state }) => state === 'merged').length }
    case 'ticket':
      return { git: holding(commits, words) }
    case 'draft':
      return { 'the worktree': holding(linesOf(contentOf(rig.reach(join(task.worktree, words)))), words) }
    default:
      return reported
  }
}

function judge({ words, outcome, retries = 0 }: Entry, seen: Record<string, number>) {
  const wasMade = outcome === 'acknowledged' || (outcome === 'unknown' && Object.values(seen).some(Boolean))
  return Object.entries(seen).flatMap(([place, count]) => {
    if (!wasMade) return count > 0 ? [`${words} was refused, yet is in ${place}`] : []
    if (count === 0) return [`${words} is lost from ${place}`]
    return count > 1 + (place === 'the agent’s terminal' ? retries : 0) ? [`${words} is doubled in ${place}`] : []
  })
}

function taskFaults(task: Trace, entries: Entry[], livePids: number[]) {
  const own = entries.filter((entry) => entry.task === task.title)
  const turns = own.filter(({ kind }) => kind === 'turn').length
  const places = own.map(({ words }) => task.reports.findIndex((line) => line.includes(words))).filter((at) => at >= 0)
  const wasClosed = task.journal.some(({ code }) => code === 'journal_session_closed')
  return [
    !task.adopted && !livePids.includes(task.pids[0]) && 'has lost its agent',
    wasClosed && 'had its session closed',
    task.tokens !== turns && `counts ${task.tokens} of ${turns} turns`,
    places.some((at, index) => at < places[index - 1]) && 'has its reports out of order',
  ].flatMap((fault) => (fault ? [`${task.title} ${fault}`] : []))
}

/** Of a copy, since SQLite cannot open a file on a mount that this process does not share. */
export function databaseFaults({ home, folder }: Rig) {
  const copy = join(mkdtempSync(join(folder, 'copy-')), 'vigie.db')
  for (const end of ['', '-wal']) copyFileSync(join(home, `vigie.db${end}`), copy + end)
  const database = new DatabaseSync(copy)
  try {
    const rows = ['integrity_check', 'foreign_key_check'].flatMap((check) => database.prepare(`pragma ${check}`).all())
    return rows.filter((row) => row.integrity_check !== 'ok').map((row) => `the database has ${JSON.stringify(row)}`)
  } catch (error) {
    return [`the database has ${error}`]
  } finally {
    database.close()
  }
}

/** Holds the ledger against the API, the agents' terminals, git and the disk. Returns each difference, in words. */
export async function audit(rig: Rig, entries = rig.ledger.entries) {
  const tasks: Trace[] = []
  for (const { id } of await allTasks(rig)) tasks.push(await traceTask(rig, id))
  const commits = Object.values(rig.repos).flatMap((root) => linesOf(git(root, 'log', '--no-merges', '--format=%s')))
  const livePids = (await rig.panes()).filter(({ dead }) => !dead).map(({ pid }) => pid)

  function entryFaults(entry: Entry) {
    const [task, ...twins] = tasks.filter(({ title }) => title === entry.task)
    if (!task || twins.length > 0) return judge(entry, { 'the tasks': task ? 2 : 0 })
    return entry.kind === 'turn' ? [] : judge(entry, sightings(rig, entry, task, commits))
  }

  return [
    ...entries.flatMap(entryFaults),
    ...tasks.flatMap((task) => taskFaults(task, entries, livePids)),
    ...(await rig.call('GET /api/asks')).items.map(({ title }) => `an ask is open: ${title}`),
    ...readdirSync(join(rig.home, 'spool')).map((name) => `the spool still holds ${name}`),
    ...databaseFaults(rig),
  ]
}
