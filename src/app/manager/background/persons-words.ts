import type { PersonsWords } from '../../../rules/following/evidence.ts'
import type { Message } from '../../../rules/messages/message.ts'
import type { Task } from '../../../rules/tasks/task.ts'
import { inWords } from '../../../rules/text/words.ts'
import { chatMessagesSince } from '../../../store/chat-entries.ts'
import { latestMessages } from '../../../store/task-queries.ts'
import { typedEntries } from '../../../store/typed-words.ts'
import type { App } from '../../app.ts'

const READ_AT_MOST = 100
/** The request that led to a launch comes a little before it. */
const BEFORE_LAUNCH_MS = 3_600_000

/** Other messages of a person's are in Vigie's words, or quote an agent's. */
function isOwnWords({ sender, purpose, body, status }: Message): boolean {
  return sender.kind === 'person' && purpose === 'words' && body.code === 'verbatim' && status !== 'withdrawn'
}

/** What the server saw a person write to this task's agent or in the chat, oldest first. Nothing else is evidence. */
export async function personsWordsOn(app: App, task: Task, person = task.owner): Promise<PersonsWords[]> {
  const { db } = app.store
  const typed = await typedEntries(db, [task.id, ...task.absorbed], READ_AT_MOST)
  const sent = (await latestMessages(db, task.id, READ_AT_MOST)).filter(isOwnWords)
  const chatted = await chatMessagesSince(db, person, task.createdAt - BEFORE_LAUNCH_MS)
  const written: PersonsWords[] = [
    ...typed.map(({ text: { params }, evidence }) => ({
      where: 'terminal' as const,
      at: Number(params.typedAt),
      text: evidence ? inWords(evidence) : '',
      cut: params.cut === 1,
    })),
    ...sent.map(({ createdAt, body }) => ({ where: 'card' as const, at: createdAt, text: inWords(body) })),
    ...chatted.map(({ at, text }) => ({ where: 'chat' as const, at, text })),
  ]
  return written.sort((one, other) => one.at - other.at)
}
