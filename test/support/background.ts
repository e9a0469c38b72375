import { expect } from 'vitest'
import { checkedClient } from './declared.ts'
import type { PlayedTurn } from './manager.ts'
import { launchWithToken } from './session-token.ts'
import type { Vigie } from './vigie.ts'

/** The code of each call's refusal, or `ok`. */
export function outcomes({ results }: PlayedTurn) {
  return results.map((result) => /^Refused \((\w+)\)/.exec(result)?.[1] ?? 'ok')
}

export async function inboxTitles(vigie: Vigie) {
  const { lines, earlier } = await vigie.call('GET /api/inbox', {})
  return [...lines, ...earlier].flatMap(({ asks }) => asks.map(({ title }) => title))
}

export async function noticesOf(vigie: Vigie, kind: string) {
  return (await vigie.call('GET /api/notices', { limit: 200 })).items.filter((notice) => notice.kind === kind)
}

/** A `shell` task whose reports the test makes, at the moments that it chooses. */
export async function puppet(vigie: Vigie, script = '') {
  const { id, token } = await launchWithToken(vigie, script)
  const report = (name: string, input: object) =>
    checkedClient({ url: vigie.url, token })(`POST /api/report/${name}` as 'POST /api/report/status', input as never)
  return {
    id,
    report,
    /** Its asks are numbered from 1. */
    askId: (number: number) => `${id}-a${number}`,
    ask: (question: string, choices: string[] = []) => report('ask', { question, choices }),
    hears: (words: string) => expect.poll(() => vigie.heard(id)).toContain(words),
    /** Answers the present version. */
    answer: async (number: number, answer: string) =>
      vigie.answer(await vigie.call('GET /api/asks/{id}', { id: `${id}-a${number}` }), answer),
  }
}
