import { describe, expect, test } from 'vitest'
import { adapterOf } from '../../src/app/agents.ts'
import { shellQuote } from '../../src/host/shell.ts'
import type { AgentTraits } from '../../src/rules/tasks/task.ts'
import type { Step } from '../support/scripted-model/index.ts'
import { startVigie } from '../support/vigie.ts'

/** What a person presses or sees in each agent's own terminal. */
const TERMINALS = {
  claude: {
    planDialog: 'Would you like to proceed?',
    approvePlan: '2',
    permissionDialog: 'Do you want to proceed?',
    allow: 'Enter',
    fresh: '/clear',
    quit: '/exit',
  },
  codex: {
    planDialog: 'Implement this plan?',
    approvePlan: 'Enter',
    permissionDialog: 'Would you like to run',
    allow: 'Enter',
    fresh: '/new',
    quit: '/quit',
  },
  shell: { planDialog: '', approvePlan: '', permissionDialog: '', allow: '', fresh: '', quit: '' },
}

export type AgentName = keyof typeof TERMINALS

function reportCommand(tool: string, input): string {
  const words = {
    set_steps: () => [
      'steps',
      ...input.steps.map(({ text, status }) => `[${{ done: 'x', active: '>', pending: ' ' }[status]}] ${text}`),
    ],
    milestone: () => ['milestone', input.text],
    ask: () => ['ask', input.question, ...(input.choices ?? []).flatMap((choice) => ['--choice', choice])],
    deliver: () => ['deliver', ...input.paths],
    finish: () => ['finish', input.summary],
  }[tool]()
  return `vigie report ${words.map(shellQuote).join(' ')}`
}

/** The same steps, as a script for the command agent. Ending a turn is waiting for a line. */
function shellScript(steps, heardFolder: string): string {
  const listen = `printf '> '; IFS= read -r line; printf '%s\\n' "$line" >> "${heardFolder}/heard-$VIGIE_TASK"`
  return steps.map((step) => step.shell ?? (step.tool ? reportCommand(step.tool, step.input) : listen)).join('\n')
}

export async function startWith(agent: AgentName, setup?: Parameters<typeof startVigie>[0]) {
  const vigie = await startVigie(setup)
  const { traits } = adapterOf(agent)
  const prompt = (steps: Step[]) =>
    agent === 'shell' ? shellScript(steps, vigie.folder) : `Do the task ${vigie.model.script(steps)}`
  const timesHeard = (id: string, words: string) =>
    agent === 'shell' ? vigie.heard(id).split(words).length - 1 : vigie.model.timesHeard(words)
  const shows = (id: string, words: string) => expect.poll(() => vigie.screen(id)).toContain(words)

  return {
    vigie,
    terminal: TERMINALS[agent],
    prompt,
    timesHeard,
    shows,
    /** The best that a message to this agent can be. */
    arrived: traits.transcript ? 'delivered' : 'sent',
    run: async (steps: Step[], launch: object = {}) =>
      (await vigie.launch({ agent, prompt: prompt(steps), title: 'A task', ...launch })).id,
    hears: (id: string, words: string) => expect.poll(() => timesHeard(id, words)).toBeGreaterThan(0),

    /** Presses a key at a dialog. An agent ignores keys for a moment after one opens, against slips of the hand. */
    async presses(id: string, key: string, dialog: string) {
      await shows(id, dialog)
      const isStillThere = async () => {
        const isThere = (await vigie.screen(id)).includes(dialog)
        if (isThere) vigie.keys(id, key)
        return isThere
      }
      await expect.poll(isStillThere, { interval: 1000 }).toBe(false)
    },

    /** Waits until the agent has said this and its turn is over. */
    async rests(id: string, said: string) {
      await shows(id, agent === 'shell' ? '>' : said)
      const why = expect.not.stringMatching(/is at work/)
      await vigie.until(id, { session: 'running', why })
    },
  }
}

/** One suite for every adapter. A test is skipped only for a trait that the adapter declares it lacks. */
export function forEachAgent(suite: (agent: AgentName, testIf: (trait: keyof AgentTraits) => typeof test) => void) {
  describe.each(Object.keys(TERMINALS) as AgentName[])('%s', (agent) => {
    suite(agent, (trait) => test.runIf(adapterOf(agent).traits[trait]) as typeof test)
  })
}

export const COMMIT = { shell: 'echo hello > hello.txt && git add hello.txt && git commit -qm "Add a greeting"' }
export const FINISH = { tool: 'finish', input: { summary: 'Added a greeting' } }
export const ASK = {
  tool: 'ask',
  input: { question: 'Keep the names?', choices: ['Keep the old names', 'Rename the databases'] },
}
