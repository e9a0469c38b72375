import type { AgentAdapter } from '../adapter.ts'
import { hindrance, send } from './delivery.ts'
import { onHook } from './hooks.ts'
import { launch } from './launch.ts'
import { probe, recentTranscripts } from './probe.ts'
import { startupDialog } from './screen.ts'
import { claudeTranscript } from './transcript/index.ts'

export const claudeAdapter: AgentAdapter = {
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
  testedVersion: '2.1.358',
  transcript: claudeTranscript,
  launch,
  startupDialog,
  probe,
  onHook,
  callId(meta) {
    const id = meta['claudecode/toolUseId']
    return typeof id === 'string' ? id : null
  },
  hindrance,
  send,
  recentTranscripts,
}
