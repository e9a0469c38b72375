/** What adapters observe, in words that name no agent. Times are epoch milliseconds. */

export type Autonomy = 'default' | 'edits' | 'full'

export interface Step {
  text: string
  status: 'pending' | 'active' | 'done'
}

export interface DialogQuestion {
  text: string
  choices: { label: string; description: string }[]
  multiple: boolean
}

/** Something that the agent's own interface puts to a person. `ref` is the same whichever sensor saw it. */
export type Dialog =
  | { kind: 'plan'; ref: string; plan: string }
  | {
      kind: 'question'
      ref: string
      questions: DialogQuestion[]
      /** False when the agent works on meanwhile and takes the answer as a message. */
      blocking: boolean
    }
  | { kind: 'permission'; ref: string; tool: string; command: string; reason: string | null }

export interface DialogOutcome {
  /** An answered question is `granted`. `dropped`: the agent stopped waiting, with no answer. */
  verdict: 'granted' | 'refused' | 'dropped'
  by: 'vigie' | 'terminal' | 'unknown'
  /** One per question, in order; or the words given with a refusal. */
  answers: string[]
}

/** A file whose growth is work: a sub-agent's transcript, a background command's output, a terminal's. */
export interface SideFile {
  path: string
  role: 'subagent' | 'background' | 'terminal'
}

export type AgentFact =
  /** The agent is past its start-up dialogs and can take a prompt. */
  | { type: 'ready' }
  /** The session is now in this conversation: at launch, after `/clear`, in a new thread. */
  | { type: 'conversation'; id: string; transcript: string }
  | { type: 'side_file'; file: SideFile }
  /** The agent or a sub-agent produced something. Bookkeeping lines do not count. */
  | { type: 'wrote'; at: number }
  /** `pushed`: it came from outside the transcript, so it outranks transcript lines older than it. */
  | { type: 'turn'; at: number; open: boolean; pushed?: true }
  /** A person's message reached the agent; `at` is when it was typed. Never text that a program put there. */
  | { type: 'typed'; at: number; text: string }
  /** A person has typed something that the agent has not taken yet. */
  | { type: 'typing'; at: number }
  /** One of Vigie's messages is in the agent's own queue. */
  | { type: 'message_queued'; id: string }
  /** The transcript holds one of Vigie's messages; `at` is when the agent took it. */
  | { type: 'message_arrived'; id: string; at: number }
  /** `terminalOnly`: it cannot be answered from outside. */
  | { type: 'dialog_opened'; at: number; dialog: Dialog; terminalOnly?: boolean }
  /** May be given for any tool call, since any may have had a dialog. Unknown refs are ignored. */
  | { type: 'dialog_closed'; at: number; ref: string; outcome: DialogOutcome }
  /** No blocking dialog, or none of `refs`, was on screen at this time. How each one ended may be told later. */
  | { type: 'dialogs_gone'; at: number; refs?: string[] }
  /** The agent's whole to-do list. */
  | { type: 'steps'; steps: Step[] }
  | { type: 'mode'; mode: Autonomy | 'plan' }
  /** Tokens spent since the last such fact: fresh input and output, cache reads aside. */
  | { type: 'tokens'; count: number }
  /** An API failure or usage limit ended the turn. */
  | { type: 'api_failure'; at: number; message: string; resetsAt: number | null }
  /** All the commands that are still running in the background. */
  | { type: 'background'; commands: string[] }
  /** The main agent's tool calls of one reply are over, and the model reads their results next. */
  | { type: 'calls_ended' }
  /** The model reads this message in its next request, and so before it chooses another call. */
  | { type: 'message_in_view'; id: string }
  /** A shell command has run, whatever its exit status; not one that was denied. `ref` is its tool call's. */
  | { type: 'command_ran'; at: number; ref: string; command: string }
  /** The agent has created this PR. One that it only listed or read is not told. */
  | { type: 'pr_created'; url: string }
  | { type: 'line_skipped'; bytes: number }
  /** The agent said that it is exiting. `asked`: a person told it to. */
  | { type: 'exiting'; asked: boolean }
