import { heardIn, type Move, type Situation, type ToolCall } from './protocol.ts'
import { type Act, type Question, questionsOf, type Todo } from './steps.ts'

const STATUS = { pending: 'pending', active: 'in_progress', done: 'completed' }

export function playInClaudeCode(step: Act, situation: Situation): Move {
  const move = moveFor(step, situation)
  // A tool that the request does not declare is deferred, and has to be loaded first.
  const { request, prepared } = situation
  const deferred = move.calls.map(({ name }) => name).find((name) => !request.tools.includes(name))
  const preparation = `load${move.preparation ?? ''}`
  if (!deferred || prepared.includes(preparation) || !request.tools.includes('ToolSearch')) return move
  return { ...call('ToolSearch', { query: `select:${deferred}` }), preparation }
}

function moveFor(step: Act, situation: Situation): Move {
  if ('shell' in step) {
    return call('Bash', {
      command: step.shell,
      run_in_background: step.background,
      dangerouslyDisableSandbox: step.needsApproval,
    })
  }
  if ('together' in step) return { calls: step.together.flatMap((one) => moveFor(one, situation).calls) }
  if ('tool' in step) return call(`mcp__vigie__${step.tool}`, step.input ?? {})
  if ('write' in step) return call('Write', { file_path: step.write, content: step.content })
  if ('plan' in step) return proposePlan(step.plan, situation)
  if ('todos' in step) return setTodos(step.todos, situation)
  if ('subagent' in step) {
    const task = { description: 'Scripted work', prompt: situation.subagentCue, subagent_type: 'general-purpose' }
    return call('Agent', { ...task, run_in_background: step.background ?? false })
  }
  if ('code' in step) throw new Error('Claude Code has no code mode.')
  if ('asyncQuestion' in step) throw new Error('Claude Code has no asynchronous question.')
  return call('AskUserQuestion', { questions: questionsOf(step).map(asDialog) })
}

/** ExitPlanMode shows the plan file, whose path Claude Code gives when plan mode starts. */
function proposePlan(plan: string, { request, prepared }: Situation): Move {
  if (prepared.includes('write')) return call('ExitPlanMode', {})
  const heard = heardIn(request)
  const isPlanning = heard.lastIndexOf('Plan mode is active') > heard.lastIndexOf('Exited Plan Mode')
  if (!isPlanning && !prepared.includes('enter')) return { ...call('EnterPlanMode', {}), preparation: 'enter' }
  const path = [...heard.matchAll(/ at (\/.*?\/plans\/[^/\n]+?\.md)/g)].at(-1)?.[1]
  if (!path) throw new Error('Claude Code named no plan file.')
  return { ...call('Write', { file_path: path, content: plan }), preparation: 'write' }
}

/** Items are created one by one, then updated by the number that each was given. */
function setTodos(todos: Todo[], { request, prepared }: Situation): Move {
  const created = [...heardIn(request).matchAll(/Task #(\d+) created successfully: (.*)/g)]
  const ids = new Map(created.map(([, id, text]) => [text, id]))
  const missing = todos.filter(({ text }) => !ids.has(text))
  if (missing.length > 0 && !prepared.includes('create')) {
    const calls = missing.map(({ text }) => ({ name: 'TaskCreate', input: { subject: text, description: text } }))
    return { calls, preparation: 'create' }
  }
  const update = (taskId: string | undefined, status: string): ToolCall => ({
    name: 'TaskUpdate',
    input: { taskId, status },
  })
  const dropped = [...ids].filter(([text]) => !todos.some((todo) => todo.text === text))
  return {
    calls: [
      ...todos.map(({ text, status }) => update(ids.get(text), STATUS[status])),
      ...dropped.map(([, id]) => update(id, 'deleted')),
    ],
  }
}

function asDialog({ question, choices }: Question, index: number): object {
  const options = choices.map((label) => ({ label, description: '' }))
  return { question, header: `Question ${index + 1}`, multiSelect: false, options }
}

function call(name: string, input: unknown): Move {
  return { calls: [{ name, input }] }
}
