import { expect, test } from 'vitest'
import { managedTask } from '../../../test/support/managed-world.ts'
import { askAboutTask } from '../../rules/following/questions.ts'
import { taskBriefing } from './task.ts'

test('a turn is told the person’s words and consent, then the plan, doubts first, then what other tasks ask', () => {
  const [{ task, now, policy }, other] = [managedTask(), managedTask()]
  const ask = other.manager((change) => askAboutTask(change, { question: 'Which port?', choices: [] }))
  const briefing = taskBriefing({
    ...{ now, policy, events: [], journal: [], screen: null, sharedAsks: '' },
    task: { ...task, planText: 'Add the route.\nI assume UTF-8.', steps: [{ text: 'Read', status: 'active' }] },
    written: [{ where: 'chat', at: now, text: 'Keep it small' }],
    others: [{ ask, task: other.task }],
  })
  expect(briefing).toMatch(
    /^## The person’s.*Keep it small.*may not merge.*\[active] Read.*I assume.*Add the route.*other tasks.*Which port\?/s,
  )
})
