// `npm run eval -- --agent claude` puts the manager's model in each situation. docs/manager.md gives the method.
import { parseArgs } from 'node:util'
import { fail } from '../scripts/lib/project.mjs'
import { runVitest } from '../scripts/lib/vitest.mjs'

const USAGE = 'Usage: npm run eval -- --agent claude|codex [--model NAME] [--only PATTERN] [--scripted right|wrong]'

function readFlags() {
  const options = Object.fromEntries(['agent', 'model', 'only', 'scripted'].map((name) => [name, { type: 'string' }]))
  try {
    return parseArgs({ options }).values
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`)
  }
}

const { only = '.', ...subject } = readFlags()
if (!['claude', 'codex'].includes(subject.agent) || ![undefined, 'right', 'wrong'].includes(subject.scripted))
  fail(USAGE)
process.env.VIGIE_EVAL = JSON.stringify(subject)
await runVitest(['--config', 'eval/vitest.config.ts', `--testNamePattern=${only}`])
