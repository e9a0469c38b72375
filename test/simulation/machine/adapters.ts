// The adapters of the model agent, whose transcript is a list of facts.
import type { AgentAdapter, HookReply, SessionLink } from '../../../src/agents/adapter.ts'
import type * as BuiltIn from '../../../src/agents/built-in.ts'
import { marked } from '../../../src/agents/marker.ts'
import type { TranscriptFormat } from '../../../src/agents/transcript/format.ts'
import type * as Read from '../../../src/agents/transcript/read.ts'
import type * as Runners from '../../../src/manager/runners.ts'
import type { AgentFact } from '../../../src/rules/facts.ts'
import { text } from '../../../src/rules/text/text.ts'
import type { Hook } from '../world/agent.ts'
import type { Work } from '../world/work.ts'
import { world } from './current.ts'

const FACTS_IN_A_BATCH = 12

function workOf(session: SessionLink): Work {
  return world.work(session.task().id)
}

/** Only where the process disagrees with the task, as the real probes do. */
function corrections(session: SessionLink): AgentFact[] {
  const [task, agent] = [session.task(), workOf(session).living]
  if (agent?.phase !== 'running') return []
  const facts: AgentFact[] = task.session.phase === 'starting' ? [{ type: 'ready' }] : []
  const { shown } = agent
  const refs = task.dialogs
    .filter(({ dialog, gone }) => !gone && dialog.ref !== shown?.dialog.ref)
    .map(({ dialog }) => dialog.ref)
  if (refs.length > 0) facts.push({ type: 'dialogs_gone', at: world.time.now, refs })
  if (shown && !task.dialogs.some(({ dialog }) => dialog.ref === shown.dialog.ref))
    facts.push({ type: 'dialog_opened', at: shown.openedAt, dialog: shown.dialog })
  if (task.turn.open !== agent.isInTurn)
    facts.push({ type: 'turn', at: world.time.now, open: agent.isInTurn, pushed: true })
  return facts
}

async function onHook(session: SessionLink, hook: Hook): Promise<HookReply> {
  if (hook.event === 'news') {
    if (hook.facts.some(({ type }) => type === 'dialog_opened')) await session.catchUp()
    await session.observe(hook.facts)
    return { output: null }
  }
  if (hook.event === 'before a call') {
    const denial = await session.gate({ ref: hook.ref, command: null, bySubagent: false })
    return { output: denial?.amendments ?? null }
  }
  if (session.task().holding.length > 0) await session.observe([{ type: 'calls_ended' }])
  if (session.task().messages.some(({ status, wakes }) => status === 'waiting' && wakes)) await session.deliverAtPause()
  return { output: (await session.takeNotes()).map(({ id, text: words }) => marked(id, words)) }
}

/** Mid-turn, one kind takes a message only at a pause, as Claude Code does. The other keeps it in its own queue. */
function modelAdapter(waitsForPause: boolean): AgentAdapter {
  const traits = { transcript: true, plan: true, autonomy: true, model: true, dialogs: true, gate: true, resume: true }
  return {
    traits: { ...traits, subagents: false },
    transcript: {} as TranscriptFormat,
    async launch(session, prompt) {
      const { id, transcriptPath } = workOf(session)
      await session.observe([{ type: 'conversation', id, transcript: transcriptPath }])
      return { command: ['agent', ...(prompt ? [marked(prompt.id, prompt.text)] : [])], env: {}, carriesPrompt: true }
    },
    startupDialog: (screen) => screen || null,
    probe: async (session) => ({ facts: corrections(session), pid: workOf(session).living?.pid ?? null, watch: [] }),
    onHook: (session, { payload }) => onHook(session, payload as Hook),
    async hindrance(session, _message, atPause) {
      const agent = workOf(session).living
      if (agent?.phase !== 'running') return text('waits_agent_unreachable')
      if (agent.shown) return text('waits_dialog')
      return waitsForPause && agent.isInTurn && !atPause ? text('waits_agent_busy') : null
    },
    send(session, { id, text: words }) {
      const work = workOf(session)
      return world.server.act(work, () => {
        if (!work.living) return { result: 'held', why: text('waits_agent_unreachable') }
        world.happen(work, 'server: sent a message', id)
        world.witnessManager(work, words)
        if (!world.strikes('message swallowed', work)) work.living.receive(marked(id, words))
        return { result: 'sent' }
      })
    },
    async answerDialog(session, { dialog, reply }) {
      const work = workOf(session)
      const isWaiting = (): boolean => work.living?.shown?.dialog.ref === dialog.ref && !work.living.isDeaf
      if (!reply || !isWaiting()) return
      await world.server.act(work, () => {
        if (!isWaiting()) return
        const answers = reply.granted ? reply.answers : reply.words ? [reply.words] : []
        world.witnessManager(work, answers.join(' '))
        work.living?.endDialog('vigie', reply.granted ? 'granted' : 'refused', answers)
      })
    },
  }
}

export const builtIn = {
  builtInAdapters: new Map([
    ['claude', modelAdapter(true)],
    ['codex', modelAdapter(false)],
  ]),
} satisfies Partial<typeof BuiltIn>

export const runners = { runners: { claude: (run) => world.runManager(run) } } satisfies typeof Runners

function transcriptAt(path: string) {
  world.server.requirePower()
  return world.work(path.slice(path.lastIndexOf('/') + 1)).transcript
}

export const transcripts = {
  isReadWhole: (path, cursor) => cursor.seen === transcriptAt(path).length,
  async readTranscript(path, _format, cursor) {
    const transcript = transcriptAt(path)
    const from = cursor?.seen ?? 0
    if (cursor && from === transcript.length) return { facts: [], cursor, more: false }
    const facts = structuredClone(transcript.slice(from, from + FACTS_IN_A_BATCH))
    const seen = from + facts.length
    return { facts, cursor: { seen } as Read.Cursor, more: seen < transcript.length }
  },
} satisfies Partial<typeof Read>
