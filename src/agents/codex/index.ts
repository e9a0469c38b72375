import type { AgentAdapter } from '../adapter.ts'
import { answerDialog } from './answers.ts'
import { hindrance, leaveNote, send } from './delivery.ts'
import { launch } from './launch/index.ts'
import { connect } from './live/connection.ts'
import { probe, recentTranscripts } from './probe.ts'
import { callId, isSubagentCall, onHook } from './reports.ts'
import { startupDialog } from './screen.ts'
import { codexTranscript } from './transcript/index.ts'

/** State comes from the rollout. The task's own app-server pushes what no rollout holds, and is how Vigie acts. */
export const codexAdapter: AgentAdapter = {
  traits: {
    transcript: true,
    plan: true,
    autonomy: true,
    model: true,
    dialogs: true,
    gate: true,
    subagents: true,
    resume: true,
  },
  testedVersion: '0.177.3',
  transcript: codexTranscript,
  launch,
  startupDialog,
  connect,
  probe,
  onHook,
  callId,
  isSubagentCall,
  hindrance,
  send,
  leaveNote,
  answerDialog,
  recentTranscripts,
}
