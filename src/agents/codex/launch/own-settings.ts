import { stripVTControlCharacters } from 'node:util'
import * as z from 'zod'
import { run } from '../../../host/run.ts'
import { Refusal } from '../../../rules/refusal.ts'
import type { SessionLink } from '../../adapter.ts'
import { GREETING } from '../live/rpc.ts'
import { asFlags, type Overrides } from './overrides.ts'

const TIMEOUT_MS = 60_000
const OUTPUT_KEPT_CHARACTERS = 2000

const configSchema = z.object({
  sandbox_mode: z.string().nullish(),
  default_permissions: z.string().nullish(),
  developer_instructions: z.string().nullish(),
  sandbox_workspace_write: z.object({ writable_roots: z.array(z.string()).nullish() }).nullish(),
  shell_environment_policy: z.object({ set: z.record(z.string(), z.string()).nullish() }).nullish(),
  projects: z.record(z.string(), z.object({ trust_level: z.string().nullish() })).nullish(),
})
const hookSchema = z.object({
  key: z.string(),
  source: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
})
const replySchema = z.union([
  z.object({ id: z.literal('config'), result: z.object({ config: configSchema }) }),
  z.object({ id: z.literal('hooks'), result: z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }) }),
  z.object({ id: z.string(), error: z.object({ message: z.string() }) }),
])

export interface OwnSettings {
  config: z.infer<typeof configSchema>
  hooks: z.infer<typeof hookSchema>[]
}

function replyIn(line: string): z.infer<typeof replySchema> | undefined {
  try {
    return replySchema.parse(JSON.parse(line))
  } catch {
    return undefined
  }
}

/**
 * What applies in the task's folder, with these hooks added. An override replaces the person's value, so theirs
 * has to be known first, and only Codex knows all the layers that it comes from.
 */
export async function readOwnSettings(session: SessionLink, hooks: Overrides): Promise<OwnSettings> {
  const { agent, workplace } = session.task()
  const cwd = workplace.path
  const [program = agent, ...words] = session.program.command
  const requests = [
    { id: 'greeting', method: 'initialize', params: GREETING },
    { method: 'initialized' },
    { id: 'config', method: 'config/read', params: { cwd } },
    { id: 'hooks', method: 'hooks/list', params: { cwds: [cwd] } },
  ]
  const found: Partial<OwnSettings> = {}
  const done = new AbortController()
  let refusal = ''
  const { stderr } = await run(program, [...words, ...asFlags(hooks), 'app-server'], {
    cwd,
    env: session.program.env,
    timeoutMs: TIMEOUT_MS,
    signal: done.signal,
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
    holdStdin: true,
    onLine(line) {
      const reply = replyIn(line)
      if (!reply) return
      if ('error' in reply) refusal = reply.error.message
      else if (reply.id === 'config') found.config = reply.result.config
      else found.hooks = reply.result.data.flatMap((folder) => folder.hooks)
      if (refusal || (found.config && found.hooks)) done.abort()
    },
  })
  if (found.config && found.hooks) return { config: found.config, hooks: found.hooks }
  const output = refusal || stripVTControlCharacters(stderr).trim().slice(-OUTPUT_KEPT_CHARACTERS)
  throw new Refusal('conflict', 'agent_settings_unread', { agent, output })
}
