import { FAULTS } from './world/climate.ts'

const BY_SOURCE = {
  fault: [...FAULTS, 'server down all night'],
  person: [
    ...['launched', 'told', 'typed', 'amended', 'abandoned', 'resumed', 'changed control', 'merged on the forge'],
    ...['requested changes', 'closed an ask', 'reopened an ask', 'retried a message', 'withdrew a message'],
    ...['quit the agent', 'stopped a session', 'resumed the lost sessions'],
    ...['question', 'blocked', 'permission', 'plan', 'merge'].map((kind) => `answered a ${kind} ask`),
  ],
  agent: [
    ...['asked', 'repeated its question', 'reported a milestone', 'committed', 'finished', 'had a call held'],
    ...['spooled a report', 'crashed', 'started again', 'dialog ended (terminal)', 'dialog ended (vigie)'],
    ...['question', 'permission', 'plan', 'start-up'].map((kind) => `showed a ${kind} dialog`),
  ],
  manager: ['nudge_agent', 'judge_plan', 'put_question', 'refused (hands_off_standing_back)'],
  server: ['certified', 'pasted a message', 'merged', 'removed a worktree'],
  message: ['delivered', 'sent', 'failed', 'withdrawn'],
  ask: ['typed_choice', 'dialog_ended', 'agent_moved_on', 'pr_merged', 'session_closed', 'task_ended', 'cause_gone'],
  checked: [
    ...['abandoned', 'done', 'needs_you', 'queued', 'session_closed', 'working', 'idle'].map((name) => `label ${name}`),
    ...['ask opening', 'ask ending', 'answer arrived', 'delivery', 'amendment under a certificate'],
    'act of the manager',
  ],
}

/** A batch in which one of these never happens proves less than it claims. */
export const EXPECTED_EVENTS = Object.entries(BY_SOURCE).flatMap(([source, kinds]) =>
  kinds.map((kind) => `${source}: ${kind}`),
)
