import { transcriptFormats } from '../agents/built-in.ts'
import { summariseTranscript } from '../agents/transcript/summary.ts'
import { isoOrNull } from '../app/views/format.ts'
import type { Dialog } from '../rules/facts.ts'

type Summary = Awaited<ReturnType<typeof summariseTranscript>>

type Inspection = Omit<Summary, 'cursor' | 'dialogs' | 'startedAt' | 'lastWroteAt' | 'apiFailure'> & {
  startedAt: string | null
  lastWroteAt: string | null
  waitingOn: Dialog[]
  apiFailure: { message: string; resetsAt: string | null } | null
}

export async function inspectTranscript(path: string): Promise<Inspection> {
  const { cursor: _, dialogs, apiFailure, ...summary } = await summariseTranscript(path, transcriptFormats)
  return {
    ...summary,
    startedAt: isoOrNull(summary.startedAt),
    lastWroteAt: isoOrNull(summary.lastWroteAt),
    waitingOn: dialogs.map(({ dialog }) => dialog),
    apiFailure: apiFailure && { message: apiFailure.message, resetsAt: isoOrNull(apiFailure.resetsAt) },
  }
}
