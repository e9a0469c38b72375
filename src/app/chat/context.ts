import { asData, asPersonsWords } from '../../manager/data.ts'
import { isOpen } from '../../rules/asks/ask.ts'
import { type ChatTurn, pendingProposals } from '../../rules/chat/conversation.ts'
import type { ChatMessage, Entry } from '../../rules/chat/entry.ts'
import { inWords } from '../../rules/text/words.ts'
import { listOpenAsks } from '../../store/ask-queries.ts'
import { listEntries } from '../../store/chat-entries.ts'
import type { Person } from '../../store/people.ts'
import { listRepos } from '../../store/repos.ts'
import { agentNamed, agentNames, defaultAgentName, isInstalled } from '../agents.ts'
import type { App } from '../app.ts'
import { goalLines } from '../goals/chat-context.ts'
import { mostUrgentFirst, subjectOf } from '../views/asks.ts'
import { iso } from '../views/format.ts'
import { conversationOf } from './conversations.ts'
import { wordsOf } from './kind.ts'

const ENTRIES_READ = 200
const ASKS_LISTED = 30
const ENTRY_CHARACTERS = 4000

function messageForModel({ at, about, text: words }: ChatMessage, mostCharacters = Infinity): string {
  const cut = words.length > mostCharacters ? `\n[cut: ${words.length} characters]` : ''
  const said = asPersonsWords('chat', at, words.slice(0, mostCharacters)) + cut
  return about ? `Given on this card:\n${asData('card', inWords(about))}\n${said}` : said
}

/** The manager's own earlier words are data too: they may repeat something that was planted. */
function entryForModel(entry: Entry, mostCharacters = ENTRY_CHARACTERS): string {
  const head = `#${entry.number}`
  if (entry.type === 'message') return `${head} ${messageForModel(entry, mostCharacters)}`
  const what = entry.type === 'proposal' ? `proposal ${entry.proposal.id}, ${entry.proposal.status}` : entry.type
  const source = entry.type === 'receipt' || entry.type === 'failure' ? 'vigie' : 'you'
  return `${head} ${what}, ${iso(entry.at)}\n${asData(source, wordsOf(entry), mostCharacters)}`
}

/** `entries` come newest first, and those that fit are given oldest first. */
export function withinBudget(
  entries: Entry[],
  characters: number,
  perEntry?: number,
): { lines: string[]; oldest?: number } {
  const kept: { lines: string[]; oldest?: number } = { lines: [] }
  let left = characters
  for (const entry of entries) {
    const line = entryForModel(entry, perEntry)
    left -= line.length
    if (left < 0 && kept.lines.length > 0) break
    kept.lines.unshift(line)
    kept.oldest = entry.number
  }
  return kept
}

async function workspaceLines(app: App, person: Person): Promise<string[]> {
  const agents = agentNames(app).map(async (name) => {
    const agent = agentNamed(app, name)
    return (await isInstalled(agent)) ? [agent.adapter.traits.plan ? `${name} (can plan first)` : name] : []
  })
  return [
    `It is ${iso(app.clock.now())}. You are talking with ${person.name}.`,
    `Repositories: ${(await listRepos(app.store.db)).map(({ name }) => name).join(', ') || 'none yet'}`,
    `Agents: ${(await Promise.all(agents)).flat().join(', ')}. The default is ${await defaultAgentName(app)}.`,
  ]
}

async function inboxLines(app: App, person: Person): Promise<string[]> {
  const open = mostUrgentFirst(await listOpenAsks(app.store.db)).filter((item) => {
    const { kind, owner } = subjectOf(item)
    return kind !== 'conversation' && (owner ?? person.id) === person.id
  })
  const lines = open.slice(0, ASKS_LISTED).map((item) => {
    const { id, version, kind, title } = item.ask
    return `${id} v${version}, ${kind}, on "${subjectOf(item).name}": ${inWords(title)}`
  })
  return open.length > 0 ? [`${open.length} open asks, most urgent first:`, asData('inbox', lines.join('\n'))] : []
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [`# ${title}`, ...lines] : []
}

/** Its size depends on the settings and on the new messages, never on the age of the conversation. */
export async function chatPrompt(app: App, person: Person, { id: turnId, messages }: ChatTurn): Promise<string> {
  const conversation = await conversationOf(app.store.db, person.id)
  const unanswered = new Set([...messages, ...conversation.waiting].map(({ number }) => number))
  const { items } = await listEntries(app.store.db, conversation.id, { limit: ENTRIES_READ })
  const earlier = items.filter(({ number }) => !unanswered.has(number))
  const { lines, oldest = 1 } = withinBudget(earlier, app.settings.chat.contextSize)
  const cards = [
    ...pendingProposals(conversation).map(
      ({ id, version, number }) => `Proposal ${id}, version ${version}, is pending (#${number}).`,
    ),
    ...conversation.asks
      .filter((ask) => isOpen(ask) && ask.kind === 'question')
      .map(({ id, version, title }) => `Your question ${id} v${version} is open:\n${asData('you', inWords(title))}`),
  ]
  return [
    ...section('Workspace', await workspaceLines(app, person)),
    ...section('Goals', await goalLines(app, turnId)),
    ...section('Inbox', await inboxLines(app, person)),
    ...section('The conversation so far', [
      ...(oldest > 1 ? [`What came before #${oldest} is left out; read_chat finds it.`] : []),
      ...lines,
    ]),
    ...section('Your open cards', cards),
    ...section(
      'Reply to this',
      messages.map((message) => messageForModel(message)),
    ),
  ].join('\n\n')
}
