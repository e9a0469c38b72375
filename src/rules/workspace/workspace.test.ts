import { expect, test } from 'vitest'
import { PERSON, POLICY, queuedTask, runningTask, START } from '../../../test/support/task-world.ts'
import { isOpen } from '../asks/ask.ts'
import { reopenAsk } from '../asks/lifecycle.ts'
import { beginChange } from '../change.ts'
import { inWords } from '../text/words.ts'
import { answerWorkspaceAsk, closeWorkspaceAsk, emptyWorkspace, lossChanged } from './workspace.ts'

function losing(...ids: string[]) {
  const change = beginChange(emptyWorkspace(), { now: START, actor: PERSON, policy: POLICY })
  const open = () => change.unit.asks.filter(isOpen)
  const mark = (id: string, lost: boolean) => lossChanged(change, queuedTask({ id }).task, lost)
  for (const id of ids) mark(id, true)
  return {
    change,
    mark,
    titles: () => open().map(({ title }) => inWords(title)),
    close: () => closeWorkspaceAsk(change, open()[0].id, open()[0].version),
    resume: () => answerWorkspaceAsk(change, { askId: open()[0].id, version: open()[0].version, answer: 'resume' }),
  }
}

test('lost sessions share one ask, whose answer resumes them all', () => {
  const { titles, resume } = losing('a', 'b', 'c')
  expect(titles()).toEqual(['3 sessions were lost'])
  expect([resume(), titles()]).toEqual([['a', 'b', 'c'], []])
})

test('it follows them as they are resumed one by one', () => {
  const { titles, mark } = losing('a', 'b')
  mark('a', false)
  expect(titles()).toEqual(['1 session was lost'])
  mark('b', false)
  expect(titles()).toEqual([])
})

test('once it is closed, only a new loss raises another, for that one alone', () => {
  const { titles, mark, close, resume } = losing('a', 'b')
  close()
  mark('a', false)
  expect(titles()).toEqual([])
  mark('c', true)
  expect(resume()).toEqual(['c'])
})

test('closed and reopened, it still resumes them', () => {
  const { change, close, resume } = losing('a', 'b')
  close()
  reopenAsk(change, 'workspace-a1', 2)
  expect(resume()).toEqual(['a', 'b'])
})

test('the ask says how each session was lost', () => {
  const crashed = runningTask()
  crashed.exit(3)
  const change = beginChange(emptyWorkspace(), { now: START, actor: PERSON, policy: POLICY })
  lossChanged(change, crashed.task, true)
  expect(change.unit.asks.map(({ text }) => inWords(text))).toEqual(['- Greet: The agent exited with status 3'])
})
