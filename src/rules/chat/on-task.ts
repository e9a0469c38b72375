import { amendTask } from '../amendments/amendments.ts'
import { record } from '../change.ts'
import { managersWords } from '../following/words.ts'
import { queueMessage } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { isPersonAtTerminal } from '../tasks/control.ts'
import { abandonTask, requireNotEnded } from '../tasks/ending.ts'
import { canResume, resumeTask } from '../tasks/launch.ts'
import { tellAgent } from '../tasks/person.ts'
import type { TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import type { Act } from './act.ts'

type TaskAct = Extract<Act, { taskId: string }>

export function isManagersWords(act: Act): boolean {
  return 'by' in act && act.by === 'manager'
}

/** What would stop the act, so that no card is shown for one that could not be done. */
export function requirePossible(change: TaskChange, act: TaskAct): void {
  const { unit: task, now, policy } = change
  if (act.type === 'resume' && !canResume(task)) throw new Refusal('conflict', 'chat_nothing_to_resume')
  if (act.type === 'cancel' || isManagersWords(act)) requireNotEnded(change)
  if (!isManagersWords(act)) return
  if (task.control === 'human' || task.readOnly) throw new Refusal('forbidden', 'chat_human_control')
  if (isPersonAtTerminal(task, now, policy)) throw new Refusal('forbidden', 'chat_standing_back')
}

/** An amendment that is still pending is never superseded from here: the person would not see it go. */
export function applyAct(change: TaskChange, act: TaskAct, asked: string): void {
  requirePossible(change, act)
  record(change, text('journal_asked_in_chat'), verbatim(asked))
  if (!('words' in act)) (act.type === 'cancel' ? abandonTask : resumeTask)(change)
  else if (act.type === 'amend')
    amendTask(change, act.by === 'person' ? act.words : inWords(managersWords(act.words)), [])
  else if (act.by === 'person') tellAgent(change, verbatim(act.words))
  else queueMessage(change, { purpose: 'nudge', body: managersWords(act.words) })
}
