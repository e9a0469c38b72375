import type { Message } from '../../../src/rules/messages/message.ts'
import { type Said, type Work, wordsIn } from '../world/work.ts'
import type { MakeChecker } from './checker.ts'

/** What a person said reaches the agent once: never twice, and not never, unless it has lost its point. */
export const answers: MakeChecker = (world, fail) => {
  const lastOpenVersion = new Map<string, number>()
  const messageStatus = new Map<string, Message['status']>()

  function hasLostItsPoint(work: Work, { word, ask }: Said): boolean {
    const hasEnded = work.isAbandoned || work.triedAt.accept > 0
    const isAskedAgain = ask !== null && (lastOpenVersion.get(ask.id) ?? 0) > ask.version
    const status = messageStatus.get(word)
    if (status === 'withdrawn') return hasEnded || isAskedAgain || work.withdrawn.has(word)
    if (status) return work.isAbandoned
    const ending = work.dialogs.get(ask?.dialog ?? '')?.ending
    return isAskedAgain || ending === 'terminal' || ending === 'dropped' || (ending !== undefined && hasEnded)
  }

  return {
    ask(_work, { id, status, version }) {
      if (status === 'open') lastOpenVersion.set(id, version)
    },
    message(_work, { body, status }) {
      for (const word of wordsIn(JSON.stringify(body), 'w')) messageStatus.set(word, status)
    },
    heard(work, word) {
      const times = work.heard.get(word)?.length ?? 0
      const given = work.given.get(word) ?? 1
      if (times > given) fail(work, `the agent has read ${word} ${times} times, and it was given ${given}`)
    },
    atEnd() {
      for (const work of world.works.values())
        for (const said of work.said) {
          if (work.heard.has(said.word)) world.trace.count('checked: answer arrived')
          else if (hasLostItsPoint(work, said)) world.trace.count('checked: answer lost its point')
          else fail(work, `${said.word} was acknowledged, and never reached the agent`)
        }
    },
  }
}
