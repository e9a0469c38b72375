import * as z from 'zod'
import { LANGUAGES } from '../../rules/text/language.ts'
import { time } from './schemas.ts'

export const repoView = z.object({
  name: z.string(),
  path: z.string(),
  base: z.string().nullable(),
  shared: z.boolean().describe('Its tasks work in the checkout itself, and commit through tickets'),
  warnings: z.array(z.string()),
})

export const workspaceView = z.object({
  version: z.string(),
  name: z.string().nullable(),
  person: z.object({ id: z.string(), name: z.string(), role: z.string(), language: z.enum(LANGUAGES).nullable() }),
  agents: z.array(
    z.object({
      name: z.string(),
      installed: z.boolean(),
      plan: z.boolean(),
      autonomy: z.boolean(),
      model: z.boolean(),
    }),
  ),
  defaultAgent: z.string(),
  reopenings: z.record(z.string(), z.number()).describe('Reopened asks, by the rule that had closed them'),
})

export const adoptableView = z.object({
  transcript: z.string(),
  agent: z.string(),
  modifiedAt: time,
  title: z.string().nullable(),
  folder: z.string().nullable(),
})

export type RepoView = z.infer<typeof repoView>
export type WorkspaceView = z.infer<typeof workspaceView>
