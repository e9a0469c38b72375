/**
 * `vigie-hook MODE` passes an agent's hook, from standard input, to the server. It always exits with 0, so that
 * it never stops the agent. When the server is down, `wait` keeps trying; `spool` and `spool-report` keep the
 * call for later.
 */
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { nodeTransport } from '../client/node-transport.ts'
import { spool } from '../client/spool.ts'

const RETRY_MS = 500
const COME_BACK = 202
const REPORT_KEPT = 'Vigie is not running just now. This report was kept and will reach it: do not repeat it.'

const { VIGIE_URL: url, VIGIE_TOKEN: token, VIGIE_SPOOL: spoolFolder } = process.env
const mode = process.argv[2]
const parent = process.ppid
const headers: Record<string, string> = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }

function keep(body: string): void {
  if (!spoolFolder) return
  spool(spoolFolder, { path: '/hook', headers, body })
  if (mode !== 'spool-report') return
  const hookEventName: unknown = JSON.parse(body).hook_event_name
  process.stdout.write(JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: REPORT_KEPT } }))
}

async function pass(body: string): Promise<void> {
  // An agent that was killed leaves its hook behind, with nobody to answer.
  while (process.ppid === parent) {
    const reply = await nodeTransport({ method: 'POST', url: `${url}/hook`, headers, body }).catch(() => null)
    if (reply?.status === COME_BACK) headers['x-vigie-ticket'] = reply.body
    else if (reply && reply.status < 500) return void (reply.status === 200 && process.stdout.write(reply.body))
    else if (mode === 'wait') await setTimeout(RETRY_MS)
    else return keep(body)
  }
}

if (url && token) await pass(await text(process.stdin)).catch(() => undefined)
