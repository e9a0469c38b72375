import { join } from 'node:path'
import type { AgentFact, Autonomy } from '../../rules/facts.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { HookCall, HookReply, SessionLink } from '../adapter.ts'
import { marked } from '../marker.ts'
import { isMainAgentsTool, reportIn, TOOL_PREFIX } from '../vigie-tools.ts'
import { callAnnounced, callsEnded } from './calls.ts'
import { onPermissionRequest } from './dialogs.ts'
import { askGate, atPause, unreadCall } from './gate.ts'
import { type Payload, payloadSchema } from './payload.ts'
import { subagentFolder } from './probe.ts'

const NOTHING: HookReply = { output: null }
const MAIN_AGENT_COMMAND = /(^|[;&|(\n])\s*(\S*\/)?vigie\s+report\s+(milestone|steps|ask|finish)\b/
const MODES: Partial<Record<string, Autonomy | 'plan'>> = {
  plan: 'plan',
  default: 'default',
  acceptEdits: 'edits',
  auto: 'edits',
  bypassPermissions: 'full',
}

/** What any event of the main agent shows, where it is news. Most events have none, and cost no write. */
function news(task: Task, payload: Payload): AgentFact[] {
  const { session_id: id, transcript_path: transcript, hook_event_name: event } = payload
  if (payload.agent_id || event === 'SessionEnd') return []
  const facts: AgentFact[] = []
  if (task.conversation?.id !== id || task.conversation.transcript !== transcript)
    facts.push({ type: 'conversation', id, transcript })
  if (task.session.phase === 'starting') facts.push({ type: 'ready' })
  // Claude Code does not wait for a dialog's hook, which may come after the answer has changed the mode.
  const mode = event === 'PermissionRequest' ? undefined : MODES[payload.permission_mode ?? '']
  if (mode && mode !== task.mode.current) facts.push({ type: 'mode', mode })
  return facts
}

function eventFacts(task: Task, payload: Payload): AgentFact[] {
  const turn = (open: boolean): AgentFact => ({ type: 'turn', at: Date.now(), open, pushed: true })
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      return [turn(true)]
    case 'PreToolUse':
      return payload.agent_id || task.turn.open ? [] : [turn(true)]
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return unreadCall(task, payload)
    case 'Stop': {
      const commands = (payload.background_tasks ?? []).flatMap(({ type, command }) =>
        type === 'shell' && command ? [command] : [],
      )
      return [turn(false), { type: 'background', commands }]
    }
    case 'StopFailure':
    case 'Interrupt':
      return [turn(false)]
    case 'SubagentStart':
      return [
        {
          type: 'side_file',
          file: {
            path: join(subagentFolder(payload.transcript_path), `agent-${payload.agent_id}.jsonl`),
            role: 'subagent',
          },
        },
      ]
    case 'SessionEnd':
      return ['clear', 'resume'].includes(payload.reason ?? '')
        ? []
        : [{ type: 'exiting', asked: payload.reason !== 'other' }]
    default:
      return []
  }
}

async function beforeToolUse(session: SessionLink, payload: Payload): Promise<HookReply> {
  callAnnounced(payload)
  const { tool_name: tool, tool_input: input } = payload
  const decide = (decision: object): HookReply => ({
    output: { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } },
  })
  const speaksForTask = isMainAgentsTool(tool) || (tool === 'Bash' && MAIN_AGENT_COMMAND.test(String(input.command)))
  const denial =
    payload.agent_id && speaksForTask ? inWords(text('report_from_subagent')) : await askGate(session, payload)
  if (denial) return decide({ permissionDecision: 'deny', permissionDecisionReason: denial })
  // Plan mode would otherwise ask the person before each report.
  return tool.startsWith(TOOL_PREFIX) && payload.permission_mode === 'plan'
    ? decide({ permissionDecision: 'allow' })
    : NOTHING
}

async function withNotes(session: SessionLink, hookEventName: string): Promise<HookReply> {
  const notes = await session.takeNotes()
  if (notes.length === 0) return NOTHING
  return {
    output: {
      hookSpecificOutput: {
        hookEventName,
        additionalContext: notes.map(({ id, text: words }) => marked(id, words)).join('\n'),
      },
    },
  }
}

function missedReport({ tool_name, tool_input: input, tool_use_id: id, agent_id }: Payload): HookReply {
  const tool = reportIn(tool_name, Boolean(agent_id))
  return id && tool ? { missedReport: { tool, input, id } } : NOTHING
}

export async function onHook(session: SessionLink, call: HookCall): Promise<HookReply> {
  const payload = payloadSchema.safeParse(call.payload).data
  if (!payload) return NOTHING
  const event = payload.hook_event_name
  if (event === 'PermissionRequest') return onPermissionRequest(session, payload, call, news(session.task(), payload))
  if (event === 'PostToolUseFailure' && payload.tool_name.startsWith(TOOL_PREFIX)) return missedReport(payload)
  await session.observe([...news(session.task(), payload), ...eventFacts(session.task(), payload)])
  if (event === 'PreToolUse') return beforeToolUse(session, payload)
  if (event === 'PostToolBatch') callsEnded(payload)
  if (payload.agent_id || call.replayed) return NOTHING
  if (event === 'PostToolBatch') await atPause(session)
  return event === 'PostToolBatch' || event === 'UserPromptSubmit' ? withNotes(session, event) : NOTHING
}
