import type { Language } from '../rules/text/language.ts'
/** Columns are what queries filter on; the rest of each record is JSON in `state`. */
export interface Tables {
  workspace: { id: number; secret: string; revision: number; journal_count: number; changed_in: number; state: string }
  people: {
    id: string
    name: string
    role: 'owner' | 'member' | 'viewer'
    token_epoch: number
    /** Someone who is removed keeps their row, since the journal names them. */
    status: 'invited' | 'active' | 'removed'
    /** Set while an invitation can be used. */
    invited_until: number | null
    email: string | null
    slack: string | null
    language: Language | null
  }
  /** Browsers subscribed to Web Push. */
  devices: { endpoint: string; person: string; state: string }
  dispatches: { number: number; channel: string; status: string; state: string }
  feedback: { number: number; handled: number; state: string }
  /** One row for each host's clone. */
  repos: { name: string; host: string; path: string; created_at: number }
  nodes: { name: string; seen_at: number; silent: number; draining: number; state: string }
  tasks: {
    id: string
    /** The revision that created it, which orders the queue and the lists. */
    position: number
    revision: number
    host: string
    repo: string | null
    goal: string | null
    title_folded: string
    label: string
    phase: string
    conversation: string | null
    /** 1 while something outside can still change it, so that its host must watch. */
    followed: number
    holds_slot: number
    deadline_at: number | null
    due_at: number | null
    absorbed_into: string | null
    state: string
  }
  asks: {
    id: string
    subject: string
    kind: string
    ref: string
    status: string
    /** 1 while it is part of its subject's unit. */
    live: number
    ended_at: number | null
    state: string
  }
  messages: { id: string; task_id: string; position: number; live: number; state: string }
  chat_entries: {
    conversation: string
    number: number
    type: string
    written_at: number
    folded: string
    state: string
  }
  journal: { number: number; subject: string; state: string }
  effects: { subject: string; kind: string; host: string; revision: number }
  /** Every unit that is neither a task nor the workspace. */
  units: { id: string; kind: string; position: number; active: number; deadline_at: number | null; state: string }
  notices: { number: number; subject: string; state: string }
  /** The manager's turns. One is idle if it ran in the background and changed nothing. */
  turn_counts: {
    day: string
    lane: string
    subject: string
    turns: number
    idle: number
    failed: number
    tokens: number
  }
  token_counts: { day: string; task_id: string; tokens: number }
  cursors: { task_id: string; path: string; state: string }
}
