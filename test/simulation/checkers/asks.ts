import type { Ask } from '../../../src/rules/asks/ask.ts'
import { type Work, wordsIn } from '../world/work.ts'
import type { World } from '../world/world.ts'
import type { MakeChecker } from './checker.ts'

/** The agent's question or dialog that an ask stands for. */
function wordOf({ source, text }: Ask): string | undefined {
  return source === 'agent' ? wordsIn(JSON.stringify(text), 'qd')[0] : undefined
}

/** Whether what the ending gives as its reason has really happened. */
function isTrue(world: World, work: Work, ask: Ask): boolean {
  const word = wordOf(ask) ?? ''
  const question = work.questions.get(word)
  const typed = work.typed.filter(({ at }) => at >= (question?.askedAt ?? 0))
  switch (ask.ending?.closedBy?.rule) {
    case undefined:
      return world.clicked[ask.status === 'answered' ? 'answer' : 'close'].has(ask.id)
    case 'pr_merged':
      return Boolean(work.branch?.merged)
    case 'pr_closed':
      return work.triedAt.changes > 0
    case 'agent_resolved':
      return work.resolvedAt > (question?.askedAt ?? 0)
    case 'agent_moved_on':
      return work.movedOnAt > (question?.askedAt ?? 0)
    case 'task_ended':
      return work.triedAt.abandon > 0 || work.triedAt.accept > 0
    case 'session_closed':
      // Retrying a start that is stuck closes its session first, and then ends the process.
      return work.living?.phase !== 'running' || work.triedAt.stop > 0
    case 'dialog_ended':
      return Boolean(work.dialogs.get(word)?.ending)
    case 'typed_choice':
      return typed.some(({ words }) => words === ask.ending?.answer)
    case 'persons_words':
      return typed.length > 0
    case 'expired':
      return (question?.dueAt ?? Infinity) <= world.time.now
    case 'cause_gone':
      return ask.source === 'server'
    default:
      return false
  }
}

/** No ask ends without a reason, and the reason is true. */
export const askEndings: MakeChecker = (world, fail) => {
  const judged = new Set<string>()
  return {
    ask(work, ask) {
      if (ask.status === 'open') return
      if (!ask.ending?.why?.code) return fail(work, `${ask.id} is ${ask.status} with no reason`)
      const ending = `${ask.id} ${ask.ending.at}`
      if (!work || judged.has(ending)) return
      judged.add(ending)
      world.trace.count('checked: ask ending')
      if (!isTrue(world, work, ask)) fail(work, `${ask.id} ended for a reason that is not true: ${ask.ending.why.code}`)
    },
  }
}

/** No need has two open asks, and a dialog never gets a second. */
export const askedOnce: MakeChecker = (world, fail) => {
  const open = new Map<string, string>()
  const askOfDialog = new Map<string, string>()
  return {
    ask(work, ask) {
      const word = wordOf(ask)
      const isOfServer = ask.source === 'server' && ask.cause.type !== 'dependency'
      const need = word ?? (isOfServer ? `${work?.id ?? 'the workspace'}’s ${ask.cause.type}` : ask.id)
      const other = open.get(need) ?? askOfDialog.get(need) ?? ask.id
      if (ask.status !== 'open') return void (other === ask.id && open.delete(need))
      world.trace.count('checked: ask opening')
      if (other !== ask.id) fail(work, `${need} is asked by both ${other} and ${ask.id}`)
      open.set(need, ask.id)
      if (word?.startsWith('d')) askOfDialog.set(word, ask.id)
    },
  }
}
