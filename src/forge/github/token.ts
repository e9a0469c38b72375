import { run } from '../../host/run.ts'
import { text } from '../../rules/text/text.ts'
import { ForgeUnavailable } from '../hosted.ts'
import { PUBLIC_HOST } from './addresses.ts'

export interface Token {
  secret: string
  /** Null when it came from gh. */
  variable: string | null
}

const publicVariables = ['GH_TOKEN', 'GITHUB_TOKEN']
const enterpriseVariables = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN']
const ghTimeoutMs = 10_000

export async function findToken(host: string, hosts: string[], env: NodeJS.ProcessEnv): Promise<Token> {
  const variables = variablesFor(host, hosts, env)
  for (const variable of variables) {
    const secret = env[variable]?.trim()
    if (!secret) continue
    if (!isOneWord(secret)) throw tokenRefused(host, { secret, variable })
    return { secret, variable }
  }

  // gh would answer with these variables, whichever host they are meant for.
  const hidden = [...publicVariables, ...enterpriseVariables]
  const ghEnv = Object.fromEntries(Object.entries(env).filter(([name]) => !hidden.includes(name)))
  const gh = env.PATH
    ? await run('gh', ['auth', 'token', '--hostname', host], { env: ghEnv, timeoutMs: ghTimeoutMs })
    : null
  if (gh?.exitCode === 0 && isOneWord(gh.stdout.trim())) return { secret: gh.stdout.trim(), variable: null }
  const remedy = variables[0] ?? `GH_HOST=${host} and GH_ENTERPRISE_TOKEN`
  throw new ForgeUnavailable(text('github_token_missing', { host, variables: remedy }), null)
}

export function tokenRefused(host: string, { variable }: Token): ForgeUnavailable {
  const why = variable ? text('github_token_refused', { host, variable }) : text('github_login_refused', { host })
  return new ForgeUnavailable(why, null)
}

/** The Enterprise variables name no host, so among several they serve only the one in GH_HOST. */
function variablesFor(host: string, hosts: string[], env: NodeJS.ProcessEnv): string[] {
  if (host === PUBLIC_HOST) return publicVariables
  const named = env.GH_HOST?.toLowerCase() || PUBLIC_HOST
  const candidates = named === PUBLIC_HOST ? hosts.filter((name) => name !== PUBLIC_HOST) : [named]
  return candidates.every((name) => name === host) ? enterpriseVariables : []
}

function isOneWord(secret: string): boolean {
  return /^[!-~]+$/.test(secret)
}
