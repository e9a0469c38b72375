import type { Pane } from '../host/tmux.ts'
import type { AgentFact } from '../rules/facts.ts'
import type { AgentTraits, PendingDialog, Task } from '../rules/tasks/task.ts'
import type { Text } from '../rules/text/text.ts'
import type { TranscriptFormat } from './transcript/format.ts'

export interface AgentProgram {
  command: string[]
  /** The whole environment that the agent gets: the server's own, then the settings'. */
  env: Record<string, string>
}

/** An adapter's only way to one task's session. */
export interface SessionLink {
  /** The task as last committed. Read-only. */
  task(): Task
  program: AgentProgram
  /** A private folder for the session's own files. It outlives the process. */
  folder: string
  /** The agent also finds these in `VIGIE_URL`, `VIGIE_TOKEN` and `VIGIE_SPOOL`. */
  vigie: { url: string; token: string; spool: string; hookCommand: string[] }
  terminal: {
    pane(): Promise<Pane | null>
    screen(options?: { styled?: boolean }): Promise<string>
    paste(text: string): Promise<void>
    /** Pastes, then presses Enter after the pause, even if Vigie dies meanwhile. False if it could not be pressed. */
    submit(text: string, pauseMs: number): Promise<boolean>
    press(key: 'Enter' | 'Escape'): Promise<void>
  }
  /** Resolves once the facts are committed. */
  observe(facts: AgentFact[]): Promise<void>
  /** Reads the transcripts to their end. */
  catchUp(): Promise<void>
  /** Resolves at the task's next change, or when the signal aborts. */
  nextChange(signal: AbortSignal): Promise<void>
  /** The agent is held between two steps, so no dialog can open: sends the next waiting message, if any. */
  deliverAtPause(): Promise<void>
  /** To be asked before each tool call. Returns null if it may run. */
  gate(call: ToolCall): Promise<Denial | null>
  /** Hands over the messages that start no turn. The caller must put them before the agent. */
  takeNotes(): Promise<OutgoingMessage[]>
  /** Logs a failure of work that nobody waits for. */
  warn(error: unknown): void
}

export interface ToolCall {
  ref: string
  /** Its command line, if it runs a shell. */
  command: string | null
  /** The files that it edits, if it is an editing tool. */
  edits?: string[]
  /** Where it runs, if the agent says. */
  folder?: string | undefined
  bySubagent: boolean
  /** How much a denial can carry whole. A longer amendment has to go as a message, at the pause after this call. */
  roomCharacters?: number
}

export interface Denial {
  reason: string
  /** Given once, with their markers. The model has to get them whole, where the transcript shows it. */
  amendments: string[]
}

export interface OutgoingMessage {
  id: string
  /** Vigie's own words already name their sender. */
  text: string
  /** It must travel on a channel that the agent takes as its user's. */
  fromPerson: boolean
}

export interface LaunchPlan {
  command: string[]
  env: Record<string, string>
  /** The prompt goes with the launch. Otherwise it is delivered like any message, once the agent is ready. */
  carriesPrompt: boolean
  /** The ids of the unheard messages that go with the launch too. */
  carriedIds?: string[]
  /** Gets the terminal's output, for an agent whose only activity that is. */
  outputFile?: string
}

export interface Probe {
  facts: AgentFact[]
  /** The agent's process, if the adapter can find it by itself. Adopted sessions have no pane to tell. */
  pid: number | null
  /** Files whose change calls for another probe. */
  watch: string[]
}

/** `held`: nothing left, and it is tried again. `failed`: something may have left, so it is not. */
export type SendOutcome = { result: 'sent' } | { result: 'held' | 'failed'; why: Text }

export interface HookCall {
  payload: unknown
  /** What an earlier reply told this hook to come back with. */
  ticket: string | null
  /** It was spooled while the server was down, and nobody waits for the reply. */
  replayed: boolean
  signal: AbortSignal
}

export type HookReply =
  | { output: object | null }
  /** The hook is to call again with this ticket, through a restart of the server if need be. */
  | { comeBack: string }
  /** The hook tells of a tool call that could not reach Vigie, which is to be made now. */
  | { missedReport: { tool: string; input: unknown; id: string } }

export interface AgentAdapter {
  traits: AgentTraits
  /** The newest version that the contract suite has passed on. */
  testedVersion?: string
  /** The longest prompt that it can be given, where that is less than a message. */
  maxPromptBytes?: number
  transcript?: TranscriptFormat

  /**
   * Must continue the task's conversation if it has one, at the task's autonomy, and must not edit the person's
   * own settings. It is called again after a crash. `prompt` is null once the agent has had it.
   */
  launch(session: SessionLink, prompt: OutgoingMessage | null, unheard: OutgoingMessage[]): Promise<LaunchPlan>
  /** Names the start-up dialog on this screen. An adapter without it is ready as soon as its process exists. */
  startupDialog?(screen: string): string | null
  /** Called while a launched session has a process, after a restart of the server too. Returns how to let go. */
  connect?(session: SessionLink): () => void
  /** What is true now, from outside the transcript. It runs at every sweep, so it must be cheap. */
  probe?(session: SessionLink): Promise<Probe>
  onHook?(session: SessionLink, call: HookCall): Promise<HookReply>
  /** The agent's own id for an MCP call, from its `_meta`, so that a replay of the call is recognised. */
  callId?(meta: Record<string, unknown>): string | null
  /** From an MCP call's `_meta`, or from the `thread` and `session` that `vigie report` passes on. */
  isSubagentCall?(task: Task, meta: Record<string, unknown>): boolean

  /** Why the agent cannot safely take this message now. It must send nothing. */
  hindrance(session: SessionLink, message: OutgoingMessage, atPause: boolean): Promise<Text | null>
  send(session: SessionLink, message: OutgoingMessage): Promise<SendOutcome>
  /** Puts a message before the agent without starting a turn. Adapters with hooks may use `takeNotes` instead. */
  leaveNote?(session: SessionLink, message: OutgoingMessage): Promise<void>
  /** Called until the dialog has closed, so it must be safe to repeat. Not needed where a waiting hook answers. */
  answerDialog?(session: SessionLink, pending: PendingDialog): Promise<void>

  /** The main transcripts that changed since then, for adoption. */
  recentTranscripts?(program: AgentProgram, since: number): Promise<{ path: string; modifiedAt: number }[]>
}
