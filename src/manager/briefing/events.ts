import type { ManagerEvent } from '../../rules/following/following.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { inWords } from '../../rules/text/words.ts'
import { asData } from '../data.ts'
import { joined, time } from './parts.ts'

function actIn({ following }: Task, ref: string): string {
  const run = following.withheld.find((one) => one.ref === ref)
  const what = run?.held ? 'The guard held this command' : 'The agent ran this command'
  return `${what}, and the person is about to be asked. It is act ${ref}. Had they allowed it?\n${asData('agent', run?.line ?? '', 2000)}`
}

function endOf({ ending, finish }: Task): string {
  const words = joined([ending && inWords(ending.why), finish && `The agent’s summary: ${finish.summary}`])
  return `The task is ${ending?.kind}. The person has been told.\n${asData('task', words, 1500)}`
}

function whatHappened(task: Task, { type, ref }: ManagerEvent): string {
  switch (type) {
    case 'ask':
      return `The agent raised ask ${ref}. It is already in the inbox.`
    case 'plan':
      return 'The agent proposed the plan above, and waits for your verdict.'
    case 'typed':
      return `The person typed in the terminal while ask ${ref} was open. Did that settle it?`
    case 'act':
      return actIn(task, ref)
    case 'end':
      return endOf(task)
    case 'back':
      return 'The person has left this terminal, and you no longer stand back. Act only on what they left unanswered.'
  }
}

export function eventLine(task: Task, event: ManagerEvent): string {
  return `${time(event.at)}: ${whatHappened(task, event)}`
}
