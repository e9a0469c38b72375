import { type Actor, MANAGER } from '../../src/rules/actor.ts'
import { isOpen } from '../../src/rules/asks/ask.ts'
import { beginChange } from '../../src/rules/change.ts'
import { takeTypedChoice } from '../../src/rules/chat/asks.ts'
import { approveByWords } from '../../src/rules/chat/by-words.ts'
import {
  addMessage,
  type ChatChange,
  emptyConversation,
  settleConversation,
} from '../../src/rules/chat/conversation.ts'
import type { Entry } from '../../src/rules/chat/entry.ts'
import type { ProposalContent } from '../../src/rules/chat/proposal.ts'
import { propose } from '../../src/rules/chat/proposals.ts'
import { endTurn, messageQuoted, type Reply, takeTurn } from '../../src/rules/chat/turns.ts'
import { HOUR, PERSON, POLICY, refusalOf, START } from './task-world.ts'

export function tasksCard(...titles: string[]): Extract<ProposalContent, { kind: 'tasks' }> {
  const task = { prompt: 'Do it.', repo: 'app', agent: 'shell', plan: false, autonomy: 'default' as const }
  return { kind: 'tasks', understood: 'Some work.', tasks: titles.map((title) => ({ ...task, title, after: [] })) }
}

/** One conversation, changed as the app changes it, with no database and no model. */
export function chatWorld() {
  const world = {
    unit: emptyConversation('owner'),
    thread: [] as Entry[],
    effects: [] as string[],
    now: START,

    apply<Result>(rule: (change: ChatChange) => Result, actor: Actor = MANAGER): Result {
      const change = beginChange(world.unit, { now: ++world.now, actor, policy: { ...POLICY, manager: 'on' } })
      const result = rule(change)
      settleConversation(change)
      for (const entry of change.unit.unsaved.splice(0)) world.thread[entry.number - 1] = entry
      world.unit = { ...change.unit, asks: change.unit.asks.filter(isOpen) }
      world.effects = [...change.effects]
      return result
    },

    write: (words: string, seen?: number) =>
      world.apply((change) => takeTypedChoice(change, addMessage(change, words, { seen })), PERSON),
    begin: (mostCharacters = 1000) => world.apply((change) => takeTurn(change, mostCharacters)),
    end: (reply: Partial<Reply> = {}) =>
      world.apply((change) => endTurn(change, { result: 'done', text: 'Done.', why: null, acts: 0, ...reply }, HOUR)),

    /** Ends any turn, and starts the one that replies to these words. */
    says(words: string, seen?: number) {
      world.end()
      world.write(words, seen)
      world.begin()
    },
    propose: (titles: string[], replaces?: string) =>
      world.apply((change) => propose(change, tasksCard(...titles), replaces)),
    approve: (id: string, quote: string, version = 1) =>
      refusalOf(() =>
        world.apply((change) =>
          approveByWords(change, messageQuoted(change.unit, change.unit.turn?.id ?? '', quote), id, version),
        ),
      ),
  }
  return world
}
