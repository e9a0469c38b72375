import { expect } from 'vitest'
import type { EntryView } from '../../src/app/api.ts'
import type { ManagerStep } from './manager.ts'
import type { Vigie } from './vigie.ts'

export function use(tool: string, input: Record<string, unknown>) {
  return { tool, input }
}

/** A card of `shell` tasks, each given as its title and its script. */
export function card(tasks: Record<string, string>) {
  return {
    understood: 'Some work.',
    tasks: Object.entries(tasks).map(([title, prompt]) => ({ title, prompt, repo: 'app' })),
  }
}

export function chatOf(vigie: Vigie) {
  const chat = {
    /** Oldest first. */
    entries: async <Type extends EntryView['type']>(type?: Type) =>
      (await vigie.call('GET /api/chat')).items
        .filter((entry): entry is Extract<EntryView, { type: Type }> => !type || entry.type === type)
        .reverse(),

    write: (text: string) => vigie.call('POST /api/chat/messages', { text }),

    idle: () => expect.poll(() => vigie.call('GET /api/chat')).toMatchObject({ turn: null, waiting: [] }),

    /** Writes, has the model play these steps, and gives what each call came to: `ok`, or its refusal's code. */
    async turn(text: string, ...steps: ManagerStep[]) {
      const played = vigie.model.manager.next('chat', steps)
      await chat.write(text)
      const turn = await played
      await chat.idle()
      return {
        ...turn,
        outcomes: turn.results.map(
          (result) => /^Refused \((\w+)\)/.exec(result)?.[1] ?? (/error|invalid/i.test(result) ? result : 'ok'),
        ),
      }
    },
  }
  return chat
}
