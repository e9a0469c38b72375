import { setTimeout } from 'node:timers/promises'
import * as z from 'zod'
import type { AgentFact, Dialog } from '../../rules/facts.ts'
import type { DialogReply, Task } from '../../rules/tasks/task.ts'
import type { HookCall, HookReply, SessionLink } from '../adapter.ts'
import { findCallId } from './calls.ts'
import { PERMISSION_MODES } from './launch.ts'
import type { Payload } from './payload.ts'

/** The hook calls again after this long, so that no connection has to last for days. */
const HOLD_MS = 25_000
const TRANSCRIPT_LAG_MS = 300
const TRANSCRIPT_LOOKS = 5

const questionsSchema = z
  .array(
    z.object({
      question: z.string(),
      multiSelect: z.boolean().default(false),
      options: z.array(z.object({ label: z.string(), description: z.string().default('') })).default([]),
    }),
  )
  .min(1)

function questionsOf({ tool_name, tool_input }: Payload): z.infer<typeof questionsSchema> | undefined {
  return tool_name === 'AskUserQuestion' ? questionsSchema.safeParse(tool_input.questions).data : undefined
}

/** All that the call would do, with nothing left out: it is what the person grants. */
function exactCommand({ tool_name, tool_input }: Payload): string {
  if (tool_name === 'Bash' && typeof tool_input.command === 'string') return tool_input.command
  const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))
  return Object.entries(tool_input)
    .map(([name, value]) => `${name}: ${shown(value)}`)
    .join('\n')
}

function dialogOf(payload: Payload, ref: string): Dialog {
  const { tool_name: tool, tool_input: input } = payload
  if (tool === 'ExitPlanMode') return { kind: 'plan', ref, plan: typeof input.plan === 'string' ? input.plan : '' }
  const questions = questionsOf(payload)?.map(({ question, options, multiSelect }) => ({
    text: question,
    choices: options,
    multiple: multiSelect,
  }))
  if (questions) return { kind: 'question', ref, questions, blocking: true }
  return {
    kind: 'permission',
    ref,
    tool,
    command: exactCommand(payload),
    reason: typeof input.description === 'string' ? input.description : null,
  }
}

function decisionFor(task: Task, payload: Payload, reply: DialogReply): object {
  if (!reply.granted) return { behavior: 'deny', message: reply.words ?? 'The user refused this.' }
  const questions = questionsOf(payload)
  if (questions) {
    const answers = Object.fromEntries(questions.map(({ question }, index) => [question, reply.answers[index]]))
    return { behavior: 'allow', updatedInput: { ...payload.tool_input, answers } }
  }
  if (payload.tool_name !== 'ExitPlanMode') return { behavior: 'allow' }
  // A bare "allow" is ignored for a plan. With no mode named, the one from before planning comes back.
  const mode = PERMISSION_MODES[task.autonomy]
  const updatedPermissions = mode ? [{ type: 'setMode', mode, destination: 'session' }] : []
  return { behavior: 'allow', updatedInput: payload.tool_input, updatedPermissions }
}

async function openDialog(session: SessionLink, payload: Payload, facts: AgentFact[]): Promise<HookReply> {
  let ref = await findCallId(payload)
  for (let looks = 1; ref === null && looks < TRANSCRIPT_LOOKS; looks++) {
    await setTimeout(TRANSCRIPT_LAG_MS)
    ref = await findCallId(payload)
  }
  if (ref === null) return { output: null }
  // What a person typed just before decides whether a plan is left to the terminal.
  await session.catchUp()
  await session.observe([...facts, { type: 'dialog_opened', at: Date.now(), dialog: dialogOf(payload, ref) }])
  return { comeBack: ref }
}

/** The dialog is on screen while this hook waits, and the first answer wins. The reply is read from stored state. */
export async function onPermissionRequest(
  session: SessionLink,
  payload: Payload,
  call: HookCall,
  facts: AgentFact[],
): Promise<HookReply> {
  if (call.ticket === null) return openDialog(session, payload, facts)
  const held = new AbortController()
  const release = (): void => held.abort()
  const timer = globalThis.setTimeout(release, HOLD_MS)
  call.signal.addEventListener('abort', release)
  try {
    while (!held.signal.aborted) {
      const pending = session.task().dialogs.find(({ dialog }) => dialog.ref === call.ticket)
      if (!pending || pending.gone) return { output: null }
      if (pending.reply) {
        const decision = decisionFor(session.task(), payload, pending.reply)
        return { output: { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } } }
      }
      await session.nextChange(held.signal)
    }
    return { comeBack: call.ticket }
  } finally {
    clearTimeout(timer)
    call.signal.removeEventListener('abort', release)
  }
}
