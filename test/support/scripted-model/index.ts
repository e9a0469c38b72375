import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { anthropic } from './anthropic.ts'
import { sendJson } from './http.ts'
import { createManagerPlayer, type ScriptedManager } from './manager-player.ts'
import { openai } from './openai.ts'
import { createPlayer } from './player.ts'
import { heardIn, type ModelRequest, type Protocol } from './protocol.ts'
import type { Step } from './steps.ts'

export type { Step } from './steps.ts'

export interface ScriptedModel {
  url: string
  /**
   * Returns a cue to put in a prompt or a message. The newest cue in a conversation selects its script, and each call
   * to the model plays the next step. After the last one the model says "Done.".
   */
  script(steps: Step[]): string
  /** All but the model's own words, in the latest request of each main agent. */
  heard(): string
  timesHeard(text: string): number
  /** How many requests the main agents have made, held ones included. */
  calls(): number
  /** Those of the main agents' latest requests, one a conversation. */
  systemPrompts(): string[]
  /** The manager's turns follow scripts of their own, and count in none of the above. */
  manager: ScriptedManager
  /** Rejects if a step could not be played, so that a broken script does not pass for a failing agent. */
  close(): Promise<void>
}

const PROTOCOLS: Partial<Record<string, Protocol>> = { '/v1/messages': anthropic, '/v1/responses': openai }

/** A model on loopback for the real Claude Code and Codex, which follows scripts that suit both. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const player = createPlayer()
  const manager = createManagerPlayer()
  const latest = new Map<string, ModelRequest>()
  const faults: unknown[] = []
  let calls = 0

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (incoming.url ?? '').split('?')
    if (path === '/v1/messages/count_tokens') return sendJson(response, 200, { input_tokens: 1000 })
    const protocol = incoming.method === 'POST' ? PROTOCOLS[path] : undefined
    if (!protocol) return sendJson(response, 404, { error: { message: `${path} is not scripted.` } })
    const request = protocol.read(incoming.headers, await json(incoming))
    const managed = manager.answer(request, protocol)
    if (request.purpose === 'main' && !managed) {
      calls += 1
      latest.set(request.conversation, request)
    }
    const answer = await (managed ?? player.answer(request, protocol))
    if ('fail' in answer) protocol.fail(response, answer)
    else protocol.send(response, answer, request)
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      // An agent that is interrupted or killed may hang up halfway through a request.
      if (!incoming.complete) return
      faults.push(error)
      sendJson(response, 500, { error: { message: String(error) } }, { 'x-should-retry': 'false' })
    })
  })
  // Closing an idle connection would race with the next request on it, and Codex is set not to retry.
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const heard = (): string => [...latest.values()].map(heardIn).join('\n')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    script: player.add,
    manager: manager.scripted,
    heard,
    timesHeard: (text) => heard().split(text).length - 1,
    calls: () => calls,
    systemPrompts: () => [...latest.values()].map((request) => request.systemPrompt),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await closed
      if (faults.length > 0) throw faults[0]
    },
  }
}
