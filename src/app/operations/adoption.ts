import { basename } from 'node:path'
import * as z from 'zod'
import { transcriptFormats } from '../../agents/built-in.ts'
import { summariseTranscript } from '../../agents/transcript/summary.ts'
import { describeCheckout } from '../../host/repository.ts'
import type { AgentFact } from '../../rules/facts.ts'
import { Refusal } from '../../rules/refusal.ts'
import { adoptTask } from '../../rules/tasks/adoption.ts'
import { titleOf } from '../../rules/tasks/create.ts'
import { knownTranscripts, saveCursor } from '../../store/cursors.ts'
import { clonesOn } from '../../store/repos.ts'
import { taskIdsOfConversation } from '../../store/task-queries.ts'
import { adoptable, glanceAt } from '../adoptable.ts'
import { adapterOf } from '../agents.ts'
import { decide } from '../decide.ts'
import { freshTaskId } from '../launching.ts'
import { readTask } from '../read-task.ts'
import { circumstances, saveChange } from '../transaction.ts'
import { iso } from '../views/format.ts'
import { listOf } from '../views/schemas.ts'
import { type TaskView, taskView } from '../views/task-schemas.ts'
import { viewTask } from '../views/tasks.ts'
import { adoptableView } from '../views/workspace-schemas.ts'
import { operation, type PersonCall, pageFrom, paging, words } from './operation.ts'
import { absolutePath } from './workspace.ts'

const TYPED_KEPT = 20
const PROMPT_KEPT_CHARACTERS = 20_000

type Summary = Awaited<ReturnType<typeof summariseTranscript>>

function presentState(
  summary: Summary,
  conversation: { id: string; transcript: string },
  startedAt: number,
): AgentFact[] {
  const at = summary.lastWroteAt ?? startedAt
  return [
    { type: 'conversation', ...conversation },
    ...summary.typed
      .slice(-TYPED_KEPT)
      .map((typed) => ({ type: 'typed', at: Date.parse(typed.at) || at, text: typed.text }) as const),
    { type: 'wrote', at },
    { type: 'turn', at, open: summary.turn === 'open' },
    { type: 'steps', steps: summary.steps },
    { type: 'tokens', count: summary.tokens },
    ...summary.dialogs.map((pending) => ({ type: 'dialog_opened', ...pending }) as const),
    ...(summary.apiFailure ? [{ type: 'api_failure', ...summary.apiFailure } as const] : []),
  ]
}

/** Returns the task's id: the one that already follows this conversation, if any does. */
async function adopt({ app, person, actor }: PersonCall, path: string): Promise<string> {
  const known = (await knownTranscripts(app.store.db, [path])).get(path)
  if (known) return known
  const summary = await summariseTranscript(path, transcriptFormats)
  const { agent, conversation, cwd } = summary
  if (summary.subagent) throw new Refusal('invalid', 'adopt_subagent', { path })
  if (!conversation) throw new Refusal('invalid', 'adopt_no_conversation', { path })
  const checkout = cwd ? await describeCheckout(cwd).catch(() => null) : null
  const repo = (await clonesOn(app.store.db, app.host)).find((candidate) =>
    [checkout?.root, cwd].includes(candidate.path),
  )
  const prompt = summary.typed[0]?.text.slice(0, PROMPT_KEPT_CHARACTERS) ?? ''
  const title = titleOf(summary.title ?? prompt) || basename(cwd ?? path)
  const place = { path: cwd ?? '', root: checkout?.root ?? null, branch: checkout?.branch ?? null }
  const workplace = {
    kind: 'found',
    ...place,
    base: null,
    baseCommit: null,
    state: 'ready',
    keptBecause: null,
  } as const
  const startedAt = summary.startedAt ?? app.clock.now()

  return decide(app, async (transaction) => {
    const [twin] = await taskIdsOfConversation(transaction.writing.db, conversation)
    if (twin) return twin
    const id = await freshTaskId(transaction)
    const identity = { id, title, prompt, agent, workplace, repo: repo?.name ?? null, owner: person.id, host: app.host }
    const facts = presentState(summary, { id: conversation, transcript: path }, startedAt)
    const adoption = { ...identity, traits: adapterOf(agent).traits, startedAt, facts }
    await saveChange(transaction, null, adoptTask(adoption, circumstances(transaction, actor)))
    await saveCursor(transaction.writing.db, id, path, summary.cursor)
    return id
  })
}

export const adoptionOperations = {
  'GET /api/adoptable': operation({
    name: 'listAdoptable',
    summary: 'List recent sessions that were started outside Vigie',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(adoptableView),
    async handle({ app }, page) {
      const found = pageFrom(await adoptable(app), page)
      const items: z.infer<typeof adoptableView>[] = []
      for (const { path, agent, modifiedAt } of found.items) {
        items.push({ transcript: path, agent, modifiedAt: iso(modifiedAt), ...(await glanceAt(path, agent)) })
      }
      return { items, next: found.next }
    },
  }),

  'POST /api/adopt': operation({
    name: 'adopt',
    summary: 'Follow sessions that were started outside Vigie: these transcripts, or all recent ones',
    access: 'write',
    input: z.strictObject({ files: z.array(words).max(5000).optional() }),
    output: listOf(taskView).extend({ skipped: z.array(z.object({ file: z.string(), why: z.string() })) }),
    async handle(call, { files }) {
      const paths = files?.length
        ? files.map(absolutePath)
        : (await adoptable(call.app)).map(({ path }) => path).reverse()
      const items = new Map<string, TaskView>()
      const skipped: { file: string; why: string }[] = []
      for (const file of paths) {
        try {
          const task = await readTask(call.app, await adopt(call, file))
          items.set(task.id, viewTask(call.app, task, call.say))
        } catch (error) {
          if (!(error instanceof Refusal) || files?.length === 1) throw error
          skipped.push({ file, why: call.say(error.text) })
        }
      }
      return { items: [...items.values()], next: null, skipped }
    },
  }),
}
