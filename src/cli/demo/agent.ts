/** The tour's agent: a script, with no model. It uses real git, and `vigie report` like any command agent. */

import { execFileSync } from 'node:child_process'
import { appendFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { DEMO_GOAL_TASKS } from './goal.ts'
import { MORE_DEMO_TASKS } from './more-tasks.ts'
import { DEMO_TASKS, type DemoStep } from './tasks.ts'

const CHURN_EVERY_MS = 2000

const prompt = process.env.VIGIE_PROMPT ?? ''
const notes = `notes-${process.env.VIGIE_TASK}.md`
const lines = createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]()

function run(program: string, ...words: string[]): void {
  console.log(`$ ${program} ${words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(' ')}`)
  execFileSync(program, words, { stdio: ['ignore', 'inherit', 'inherit'] })
}

async function listen(): Promise<string> {
  process.stdout.write('> ')
  const { value, done } = await lines.next()
  if (done) process.exit()
  return value
}

async function play(step: DemoStep): Promise<void> {
  if ('say' in step) console.log(step.say)
  else if ('write' in step) writeFileSync(step.write, step.content)
  else if ('report' in step) run('vigie', 'report', ...step.report)
  else if ('listen' in step) await listen()
  else if ('commit' in step) {
    run('git', 'add', '--all')
    run('git', 'commit', '--quiet', '--allow-empty', '--message', step.commit)
  } else for (let batch = 1; ; batch++) console.log(await setTimeout(CHURN_EVERY_MS, `${step.churn} ${batch}`))
}

async function writeDown(words: string): Promise<void> {
  appendFileSync(notes, `${words.replace(/[ \t]+$/gm, '').trim()}\n`)
  await play({ commit: 'Write down the request' })
  await play({ report: ['finish', `I am only a script, so I wrote your request in ${notes}.`] })
}

console.log('Scripted demo agent. No model is involved.\n')
// Amendments follow the prompt.
const script = [...DEMO_TASKS, ...MORE_DEMO_TASKS, ...DEMO_GOAL_TASKS].find(
  ({ title }) => title === prompt.split('\n')[0],
)
if (process.env.VIGIE_RESUMED) console.log('Resumed.')
else if (script) for (const step of script.steps) await play(step)
else await writeDown(prompt)

for (;;) {
  const heard = await listen()
  if (heard.startsWith('Please make these changes')) await writeDown(await listen())
  else console.log('Noted.')
}
