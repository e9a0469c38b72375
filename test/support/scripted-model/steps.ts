export interface Question {
  question: string
  choices: string[]
}

export interface Todo {
  text: string
  status: 'pending' | 'active' | 'done'
}

export interface Failure {
  fail: 'usage_limit' | 'server_error' | 'billing'
  /** In milliseconds since the epoch. An hour from now by default. */
  resetsAt?: number | Date
}

type Call = { shell: string } | { tool: string; input?: Record<string, unknown> }

/** What a model does with tools, or with markup in its answer. Each agent has its own way. */
export type Act =
  | { shell: string; needsApproval?: boolean; background?: boolean }
  | { tool: string; input?: Record<string, unknown> }
  /** Calls made in one reply. Codex makes them in one script, which swallows their errors. */
  | { together: Call[] }
  /** Writes a file with the agent's own editing tool. */
  | { write: string; content: string }
  | { plan: string }
  | Question
  | { questions: Question[] }
  | { asyncQuestion: string; choices: string[] }
  | { todos: Todo[] }
  /** JavaScript for Codex's code mode, to call the tools that only it has. */
  | { code: string }
  /** The parent waits for it, unless it runs in the background. */
  | { subagent: Step[]; background?: boolean }

/** `say` ends the turn. `until` holds the reply until the promise settles. */
export type Step = (Act | Failure | { say: string }) & { until?: Promise<unknown> }

export function questionsOf(step: Question | { questions: Question[] }): Question[] {
  return 'questions' in step ? step.questions : [step]
}

export function resetSeconds({ resetsAt = Date.now() + 3_600_000 }: Failure): number {
  return Math.ceil(Number(resetsAt) / 1000)
}
