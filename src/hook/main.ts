/**
 * `vigie-hook MODE` passes an agent's hook, from standard input, to the server. It always exits with 0, so that
 * it never stops the agent. When the server is down, `wait` keeps trying; `spool` and `spool-report` keep the
 * call for later; `gate [ORDER]` keeps a report, and denies and keeps a command that the order guards.
 */
import { existsSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { nodeTransport } from '../client/node-transport.ts'
import { DENIED_BY_HOOK, spool } from '../client/spool.ts'
import { SHELL_TOOLS } from '../guard/shell-tools.ts'

const RETRY_MS = 500
/** Less than the agent gives the hook, after which it would run the command. */
const GATE_WITHIN_MS = 10_000
const COME_BACK = 202
const REPORT_TOOL = 'mcp__vigie__'
const REPORT_KEPT = 'Vigie is not running just now. This report was kept and will reach it: do not repeat it.'

const { VIGIE_URL: url, VIGIE_TOKEN: token, VIGIE_SPOOL: spoolFolder } = process.env
const [mode, order] = process.argv.slice(2)
const parent = process.ppid
const headers: Record<string, string> = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }

function answer(body: string, output: object): void {
  const hookEventName: unknown = JSON.parse(body).hook_event_name
  process.stdout.write(JSON.stringify({ hookSpecificOutput: { hookEventName, ...output } }))
}

function keep(body: string): void {
  if (!spoolFolder) return
  spool(spoolFolder, { path: '/hook', headers, body })
  if (mode !== 'spool') answer(body, { additionalContext: REPORT_KEPT })
}

function post(body: string, signal?: AbortSignal): Promise<{ status: number; body: string } | null> {
  return nodeTransport({ method: 'POST', url: `${url}/hook`, headers, body }, signal).catch(() => null)
}

async function pass(body: string): Promise<void> {
  // An agent that was killed leaves its hook behind, with nobody to answer.
  while (process.ppid === parent) {
    const reply = await post(body)
    if (reply?.status === COME_BACK) headers['x-vigie-ticket'] = reply.body
    else if (reply && reply.status < 500) return void (reply.status === 200 && process.stdout.write(reply.body))
    else if (mode === 'wait') await setTimeout(RETRY_MS)
    else return keep(body)
  }
}

async function gate(body: string): Promise<void> {
  const reply = await post(body, AbortSignal.timeout(GATE_WITHIN_MS))
  if (reply && reply.status < 300) return void process.stdout.write(reply.body)
  const { tool_name: tool, tool_input: input, tool_use_id: ref = '', cwd } = JSON.parse(body)
  if (String(tool).startsWith(REPORT_TOOL)) return reply && reply.status < 500 ? undefined : keep(body)
  if (!order || !SHELL_TOOLS.includes(tool)) return
  const { context, reason, shared } = JSON.parse(order)
  const { guardedActs, forbiddenIn } = await import('../guard/index.ts')
  const line = String(input.command)
  const deny = (why: string): void => answer(body, { permissionDecision: 'deny', permissionDecisionReason: why })
  if (shared && forbiddenIn(line, cwd ?? shared.path, shared.roots, existsSync).length > 0) return deny(shared.reason)
  if (!context || guardedActs(line, context).length === 0) return
  deny(reason)
  if (spoolFolder) spool(spoolFolder, { path: DENIED_BY_HOOK, headers, body: JSON.stringify({ ref, line }) })
}

if (url && token)
  text(process.stdin)
    .then(mode === 'gate' ? gate : pass)
    .catch(() => undefined)
