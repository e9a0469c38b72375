import * as z from 'zod'
import { sayTo } from '../../languages/say.ts'
import type { Actor } from '../../rules/actor.ts'
import { Refusal } from '../../rules/refusal.ts'
import { controlNote } from '../../rules/tasks/control.ts'
import type { Reader } from '../../rules/text/language.ts'
import type { Say } from '../../rules/text/words.ts'
import type { Person } from '../../store/people.ts'
import type { App } from '../app.ts'
import { handledOnHost } from '../nodes/calls.ts'
import { readTask } from '../read-task.ts'
import type { Caller } from '../tokens.ts'

export interface PersonCall {
  app: App
  person: Person
  actor: Actor
  reader: Reader
  /** For the reply alone. What is stored, or sent on, is never put into the caller's language. */
  say: Say
}

export interface TaskCall {
  app: App
  taskId: string
  /** Tells a replay from a new report. */
  reportId: string | null
  /** When a report that was kept for later was made; null for one that comes at once. */
  keptAt: number | null
  /** What the agent's client says about the call. */
  meta: Record<string, unknown>
}

/** `own`: any person, for what touches only themselves. `write`: members and owners. */
export type PersonAccess = 'read' | 'own' | 'write' | 'owner'

interface Declaration<Input extends z.ZodObject, Output extends z.ZodType> {
  name: string
  summary: string
  input: Input
  output: Output
  status?: 201
}

/** Declared once. The route, the OpenAPI document, the MCP tool and the typed client all come from this. */
export type Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> = Declaration<
  Input,
  Output
> &
  (
    | {
        access: PersonAccess
        /** The node that has to handle it, if not any. */
        hostOf?(app: App, input: z.output<Input>): Promise<string>
        handle(call: PersonCall, input: z.output<Input>): Promise<z.output<Output>>
      }
    | { access: 'task'; handle(call: TaskCall, input: z.output<Input>): Promise<z.output<Output>> }
  )

export function operation<Input extends z.ZodObject, Output extends z.ZodType>(
  declared: Operation<Input, Output>,
): Operation<Input, Output> {
  if (declared.access === 'task' || !declared.hostOf) return declared
  // `say` cannot travel, and is made again where the call arrives.
  const handle = async (call: PersonCall, input: z.output<Input>): Promise<z.output<Output>> =>
    declared.handle({ ...call, say: await sayTo(call.reader) }, input)
  return { ...declared, handle: handledOnHost(declared.name, handle, declared.hostOf) }
}

export function requirePerson(caller: Caller, access: PersonAccess): Person {
  if (caller.kind !== 'person') throw new Refusal('forbidden', 'forbidden_for_task')
  if (access === 'write' && caller.person.role === 'viewer') throw new Refusal('forbidden', 'forbidden_for_role')
  if (access === 'owner' && caller.person.role !== 'owner') throw new Refusal('forbidden', 'forbidden_unless_owner')
  return caller.person
}

function parseInput(schema: z.ZodObject, input: unknown): Record<string, unknown> {
  const parsed = schema.safeParse(input, { error: (issue) => (issue.input === undefined ? 'is required' : undefined) })
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  )
  throw new Refusal('invalid', 'input_invalid', { problem: problems.join('; ') })
}

export interface Request {
  caller: Caller
  input: unknown
  reader?: Reader
  reportId?: string | null
  keptAt?: number | null
  meta?: Record<string, unknown>
}

export async function perform(
  app: App,
  declared: Operation,
  { caller, input, reader = { language: 'en' }, reportId = null, keptAt = null, meta = {} }: Request,
): Promise<unknown> {
  if (declared.access === 'task') {
    if (caller.kind !== 'task') throw new Refusal('forbidden', 'forbidden_for_person')
    try {
      return await declared.handle(
        { app, taskId: caller.id, reportId, keptAt, meta },
        parseInput(declared.input, input),
      )
    } catch (error) {
      // Like any other reply to an agent's tool, a refusal says who has control.
      if (error instanceof Refusal) error.postscript = controlNote(await readTask(app, caller.id))
      throw error
    }
  }
  const person = requirePerson(caller, declared.access)
  const actor = { kind: 'person', id: person.id } as const
  return declared.handle({ app, person, actor, reader, say: await sayTo(reader) }, parseInput(declared.input, input))
}

/** Some words: not blank, and with no NUL, which neither a command line nor PostgreSQL can hold. */
export const words = z
  .string()
  .refine((value) => value.trim() !== '', 'must not be empty')
  .refine((value) => !value.includes('\0'), 'must not hold a NUL character')

export const moment = z.union(
  [z.iso.datetime({ offset: true }), z.iso.date()],
  'must be an ISO date, such as 2030-01-31',
)

/** A date with no time lasts to the end of that day, in the server's time zone. */
export function timeOf(written: string): number {
  return Date.parse(written.includes('T') ? written : `${written}T23:59:59`)
}

export const paging = {
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
  after: z.coerce.number<string>().int().min(0).optional(),
}

/** One page of a list that is held whole. */
export function pageFrom<Item>(
  all: Item[],
  { limit, after = 0 }: { limit: number; after?: number | undefined },
): { items: Item[]; next: string | null } {
  const end = after + limit
  return { items: all.slice(after, end), next: end < all.length ? String(end) : null }
}

export function withinMessageLimit(app: App, text: string): string {
  const limit = app.settings.limits.messageBytes
  if (Buffer.byteLength(text) > limit) throw new Refusal('too_large', 'message_too_large', { limit })
  return text
}
