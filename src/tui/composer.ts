import { ApiError } from '../client/client.ts'
import { type Draft, draftOf, edit } from './input/editor.ts'
import type { Key } from './input/keys.ts'
import type { Mirror } from './server/mirror.ts'
import { t } from './text/words.ts'
import type { Transcript } from './transcript.ts'

/** The input: what is being typed, what was typed before, and its sending. */
export interface Composer {
  draft: Draft
  /** Sent, and not yet taken or refused. */
  onTheirWay: string[]
  problem: string | null
  offered: () => { name: string; purpose: string }[]
  /** Says whether the key was the editor's. */
  edit: (key: Key, width: number) => boolean
  /** Brings back an earlier message (-1) or a later one (1). */
  recall: (step: number) => void
  /** ↑ brings it back. */
  clear: () => void
  send: () => void
  settled: () => Promise<void>
  /** A failure is no longer shown once the server is back. */
  catchUp: () => void
  /** Makes a request whose refusal is shown above the input. */
  request: (route: 'POST /api/chat/stop' | 'POST /api/chat/retry') => void
}

function refusalOf(error: unknown): string {
  if (error instanceof ApiError) return error.message
  throw error
}

export function createComposer(mirror: Mirror, transcript: Transcript, redraw: () => void): Composer {
  const history = mirror.chat.items.flatMap((entry) => (entry.type === 'message' && !entry.about ? entry.text : []))
  let recalled: { index: number; unsent: string } | null = null
  let sending = Promise.resolve()
  let wasLost = false

  const show = (text: string): void => {
    composer.draft = draftOf(text, composer.draft.cut)
  }

  /** What was typed after a message that failed must not overtake it, so that comes back too. */
  async function deliver(seen: number): Promise<void> {
    const [text] = composer.onTheirWay
    if (text === undefined) return
    try {
      await mirror.call('POST /api/chat/messages', { text, seen })
      composer.onTheirWay.shift()
      await mirror.refresh()
    } catch (error) {
      composer.problem = t.input.kept(refusalOf(error))
      show([...composer.onTheirWay.splice(0), composer.draft.text].filter(Boolean).join('\n'))
    }
    redraw()
  }

  const composer: Composer = {
    draft: draftOf(),
    onTheirWay: [],
    problem: null,
    offered() {
      const { text } = composer.draft
      const commands = Object.entries(t.commands).map(([name, purpose]) => ({ name, purpose }))
      return text.startsWith('/') ? commands.filter(({ name }) => name.startsWith(text)) : []
    },
    edit(key, width) {
      const [command] = key.name === 'tab' ? composer.offered() : []
      const { text, cursor } = composer.draft
      const isContinued = key.name === 'enter' && text[cursor - 1] === '\\'
      const edited = isContinued
        ? { ...composer.draft, text: `${text.slice(0, cursor - 1)}\n${text.slice(cursor)}` }
        : edit(composer.draft, key, width)
      if (command) show(command.name)
      else if (edited) composer.draft = edited
      return command !== undefined || edited !== null
    },
    recall(step) {
      const index = (recalled?.index ?? history.length) + step
      if (index < 0 || index > history.length) return
      const isEdited = recalled !== null && composer.draft.text !== history[recalled.index]
      if (isEdited && recalled) history[recalled.index] = composer.draft.text
      const unsent = recalled?.unsent ?? composer.draft.text
      recalled = index < history.length ? { index, unsent } : null
      show(history[index] ?? unsent)
    },
    clear() {
      if (history.at(-1) !== composer.draft.text) history.push(composer.draft.text)
      recalled = null
      composer.problem = null
      show('')
    },
    send() {
      const { seen } = transcript
      composer.onTheirWay.push(composer.draft.text)
      composer.clear()
      sending = sending.then(() => deliver(seen))
    },
    settled: () => sending,
    catchUp() {
      if (wasLost && !mirror.isLost) composer.problem = null
      wasLost = mirror.isLost
    },
    request(route) {
      composer.problem = null
      mirror.call(route).catch((error) => {
        composer.problem = refusalOf(error)
        redraw()
      })
    },
  }
  return composer
}
