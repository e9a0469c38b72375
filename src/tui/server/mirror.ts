import { setTimeout as pause } from 'node:timers/promises'
import type { Api, AskView, ChatView, EntryView, GoalView, ManagerView } from '../../app/api.ts'
import { type Address, clientFor } from '../../cli/connection.ts'
import { ApiError, type Call } from '../../client/client.ts'
import { languageOf } from '../../client/words.ts'
import { speak } from '../text/words.ts'
import { followEvents } from './events.ts'

const HISTORY = 30
const PAUSE_MS = 150

/** With the names of its goal and its task. */
export type Notice = Api['GET /api/notices']['output']['items'][number] & { about: string[] }

export interface OpenAsk {
  name: string
  ask: AskView
}

interface Reading {
  /** Its entries go back to the oldest that can still change, oldest first. */
  chat: ChatView
  manager: ManagerView
  asks: OpenAsk[]
  goals: GoalView[]
}

/** What the server holds, kept up to date. */
export interface Mirror extends Reading {
  call: Call
  url: string
  canWrite: boolean
  /** Those since the start that have yet to be taken from here, oldest first. */
  notices: Notice[]
  reply: { turn: string | null; text: string; activity: string | null }
  isLost: boolean
  /** Why the last reading was refused. */
  problem: string | null
  /** Resolves once a reading that began after the call has come in, or failed. */
  refresh: () => Promise<void>
  follow: (onChange: () => void) => void
}

function isOpenCard(entry: EntryView): boolean {
  if (entry.type === 'question') return entry.ask.status === 'open'
  return entry.type === 'proposal' && ['pending', 'approved'].includes(entry.proposal.status)
}

/** Reads pages, newest first, until one reaches back to this number. */
async function backTo<Page extends { items: { number: number }[]; next: string | null }>(
  number: number,
  read: (after?: string) => Promise<Page>,
): Promise<Page> {
  const first = await read()
  while (first.next && (first.items.at(-1)?.number ?? Number.POSITIVE_INFINITY) > number) {
    const { items, next } = await read(first.next)
    first.items.push(...items)
    first.next = next
  }
  first.items.reverse()
  return first
}

async function readChat(call: Call, before?: ChatView): Promise<ChatView> {
  const oldest = before ? (before.items.find(isOpenCard) ?? before.items.at(-1))?.number : Number.POSITIVE_INFINITY
  return backTo(oldest ?? 0, (after) => call('GET /api/chat', { limit: HISTORY, after }))
}

/** With `onlyTasks`, the conversation and the manager are known to be as they were. */
async function readAll(call: Call, before?: Reading, onlyTasks = false): Promise<Reading> {
  const [chat, manager, { lines, earlier }, goals] = await Promise.all([
    before && onlyTasks ? before.chat : readChat(call, before?.chat),
    before && onlyTasks ? before.manager : call('GET /api/manager'),
    call('GET /api/inbox'),
    call('GET /api/goals', { state: 'unfinished', limit: 1000 }),
  ])
  const asks = [...lines, ...earlier].flatMap(({ name, asks }) => asks.map((ask) => ({ name, ask })))
  return { chat, manager, asks, goals: goals.items }
}

async function namesOf(call: Call, { kind, id, name }: Notice['subject']): Promise<string[]> {
  const goal = kind === 'task' && (await call('GET /api/tasks/{id}', { id })).goal
  return goal ? [(await call('GET /api/goals/{id}', { id: goal })).title, name] : [name]
}

async function noticesAfter(call: Call, number: number): Promise<Notice[]> {
  const { items } = await backTo(number, (after) => call('GET /api/notices', { limit: 20, after }))
  const fresh = items.filter((notice) => notice.number > number)
  return Promise.all(fresh.map(async (notice) => ({ ...notice, about: await namesOf(call, notice.subject) })))
}

export async function openMirror(address: Address): Promise<Mirror> {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env
  const language = languageOf(LC_ALL || LC_MESSAGES || LANG)
  const call = clientFor(address, { 'accept-language': language })
  const { person } = await call('GET /api/workspace')
  speak(person.language ?? language)
  const known = await backTo(Number.MAX_SAFE_INTEGER, (after) => call('GET /api/notices', { limit: 20, after }))
  let lastNotice = known.items.at(-1)?.number ?? 0
  let tell = (): void => {}
  let reading = Promise.resolve()
  let next: { onlyTasks: boolean; done: Promise<void> } | null = null

  async function read(): Promise<void> {
    const onlyTasks = next?.onlyTasks && mirror.problem === null
    next = null
    try {
      const [all, notices] = await Promise.all([readAll(call, mirror, onlyTasks), noticesAfter(call, lastNotice)])
      Object.assign(mirror, all, { problem: null })
      lastNotice = notices.at(-1)?.number ?? lastNotice
      mirror.notices.push(...notices)
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      mirror.problem = error.status === 0 ? null : error.message
    }
    tell()
  }

  /** The first change is read at once; those that follow share the next round. */
  function refresh(onlyTasks = false): Promise<void> {
    if (!next) {
      next = { onlyTasks, done: reading.then(read) }
      reading = next.done.then(() => pause(PAUSE_MS))
    }
    next.onlyTasks &&= onlyTasks
    return next.done
  }

  function setLost(isLost: boolean): void {
    mirror.isLost = isLost
    // When the stream is refused, a plain request finds out why.
    void refresh()
  }

  const mirror: Mirror = {
    ...(await readAll(call)),
    ...{ call, url: address.url, canWrite: person.role !== 'viewer', notices: [], isLost: false, problem: null },
    reply: { turn: null, text: '', activity: null },
    refresh: () => refresh(),
    follow(onChange) {
      tell = onChange
      void followEvents(address, {
        connected: () => setLost(false),
        lost: () => setLost(true),
        changed: (taskId) => void refresh(taskId !== null),
        reply({ turn, from, text, activity }) {
          // A reply that has ended stays on screen until its entry has been read.
          if (turn !== null) mirror.reply = { turn, activity, text: mirror.reply.text.slice(0, from) + text }
          tell()
        },
      })
    },
  }
  return mirror
}
