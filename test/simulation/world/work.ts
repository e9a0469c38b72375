import type { AgentFact, Dialog } from '../../../src/rules/facts.ts'
import type { Agent } from './agent.ts'

export interface Question {
  choices: string[]
  askedAt: number
  dueAt: number | null
  /** The agent still waits for the answer, and nobody has done anything about it. */
  isUnattended: boolean
}

export interface ShownDialog {
  dialog: Dialog
  openedAt: number
  ending: 'vigie' | 'terminal' | 'dropped' | 'died' | null
}

/** Words of a person's that Vigie has acknowledged. */
export interface Said {
  word: string
  at: number
  /** The ask that they answer, as the person saw it. */
  ask: { id: string; version: number; dialog: string | null } | null
}

/**
 * The truth about one task: what its people and its agent really did. Nothing in it comes from Vigie's state.
 * Each text holds a word of its own, such as `w12`, by which it is followed: `w` for a person's words, `m` for the
 * manager's, `q` for a question, `d` for a dialog.
 */
export class Work {
  readonly id: string
  /** When anything last happened to it. */
  touchedAt = 0
  /** How many acts on it are under way. */
  busy = 0

  /** Null when tmux has no pane for it. */
  agent: Agent | null = null
  everStarted = false
  /** Its agent is a plain command. */
  isPlain = false
  hasWorkLeft = true
  readonly transcript: AgentFact[] = []
  wroteAt = 0
  /** When the agent read each word, and each message by its id. */
  readonly heard = new Map<string, number[]>()
  readonly questions = new Map<string, Question>()
  readonly dialogs = new Map<string, ShownDialog>()
  movedOnAt = 0
  resolvedAt = 0
  finishedAt = 0
  /** The last commit, milestone, question or dialog. */
  workedAt = 0

  /** Null until the worktree is made. The first `merged` commits are in the base. */
  branch: { commits: string[]; merged: number; isDirty: boolean } | null = null
  setupFailed = false

  readonly typed: { at: number; words: string }[] = []
  spokeAt = 0
  readonly said: Said[] = []
  /** How often each word was given, acknowledged or not. */
  readonly given = new Map<string, number>()
  readonly withdrawn = new Set<string>()
  readonly amendments: { word: string; at: number; isAcknowledged: boolean }[] = []
  /** Since when a person has had control, as acknowledged. */
  humanSince: number | null = null
  /** Intentions are noted before their request leaves, since a crash may swallow the reply. */
  triedAt = { abandon: 0, accept: 0, stop: 0, changes: 0 }
  isAbandoned = false
  acceptedAt = 0

  constructor(id: string) {
    this.id = id
  }

  get living(): Agent | null {
    return this.agent?.isAlive ? this.agent : null
  }

  get transcriptPath(): string {
    return `/transcripts/${this.id}`
  }

  get branchLogPath(): string {
    return `/repo/.git/logs/${this.id}`
  }

  get head(): string {
    return this.branch?.commits.at(-1) ?? 'start'
  }

  get isMerged(): boolean {
    return this.branch !== null && this.branch.merged > 0 && this.branch.merged === this.branch.commits.length
  }
}

export function wordsIn(text: string | null, letters: string): string[] {
  return (text?.match(/\b[wmqd]\d+\b/g) ?? []).filter((word) => letters.includes(word.charAt(0)))
}
