import * as z from 'zod'
import type { AgentFact } from '../../../rules/facts.ts'
import type { SessionLink } from '../../adapter.ts'
import { isPrCreatingTool, prsCreatedByCommand, prsCreatedByTool } from '../../created-prs.ts'
import { unwrapped } from './requests.ts'

const endedSchema = z.object({
  item: z.discriminatedUnion('type', [
    z.object({
      type: z.literal('commandExecution'),
      id: z.string(),
      command: z.string(),
      status: z.enum(['completed', 'failed']),
      source: z.string().nullish(),
      exitCode: z.number().nullish(),
      aggregatedOutput: z.string().nullish(),
    }),
    z.object({
      type: z.literal('mcpToolCall'),
      tool: z.string().refine(isPrCreatingTool),
      status: z.literal('completed'),
      result: z.object({ content: z.array(z.object({ text: z.string().default('') })) }),
    }),
  ]),
})

function factsOf({ item }: z.infer<typeof endedSchema>): AgentFact[] {
  const created = (urls: string[]): AgentFact[] => urls.map((url) => ({ type: 'pr_created', url }))
  if (item.type === 'mcpToolCall')
    return created(prsCreatedByTool(item.result.content.map(({ text }) => text).join('\n')))
  if (item.source === 'userShell') return []
  const at = Date.now()
  const command = unwrapped(item.command)
  return [
    { type: 'dialog_closed', at, ref: item.id, outcome: { verdict: 'granted', by: 'unknown', answers: [] } },
    { type: 'command_ran', at, ref: item.id, command },
    ...created(item.exitCode === 0 ? prsCreatedByCommand(command, item.aggregatedOutput ?? '') : []),
  ]
}

/** Says what the rollout would have said of a call that has run, when it cannot be read. */
export async function noteUnreadCall(session: SessionLink, params: unknown): Promise<void> {
  const ended = session.task().transcriptProblem && endedSchema.safeParse(params).data
  if (ended) await session.observe(factsOf(ended))
}
