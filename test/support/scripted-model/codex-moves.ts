import { uniqueId } from './http.ts'
import type { Move, Situation } from './protocol.ts'
import { type Act, type Question, questionsOf } from './steps.ts'

const STATUS = { pending: 'pending', active: 'in_progress', done: 'completed' }

/** Longer than any test, so that Codex never moves on from something that the script waits for. */
const PATIENCE_MS = 600_000

export function playInCodex(step: Act, { prepared, subagentCue }: Situation): Move | { text: string } {
  if ('shell' in step) return runShell(step)
  if ('together' in step) {
    const calls = step.together.map((one) =>
      'shell' in one
        ? `tools.exec_command(${JSON.stringify({ cmd: one.shell, yield_time_ms: 30_000 })})`
        : `tools.mcp__vigie__${one.tool}(${JSON.stringify(one.input ?? {})})`,
    )
    return inCodeMode(`await Promise.allSettled([${calls.join(', ')}])`)
  }
  if ('tool' in step) {
    // The result is printed as text, not as JSON, so that a test finds it in what the model heard.
    return inCodeMode(`const { content } = await tools.mcp__vigie__${step.tool}(${JSON.stringify(step.input ?? {})})
for (const part of content) text(part.text)`)
  }
  if ('code' in step) return inCodeMode(step.code)
  if ('write' in step) {
    const patch = `*** Begin Patch\n*** Add File: ${step.write}\n+${step.content}\n*** End Patch`
    return inCodeMode(`text(await tools.apply_patch(${JSON.stringify(patch)}))`)
  }
  if ('plan' in step) return { text: `<proposed_plan>\n${step.plan}\n</proposed_plan>` }
  if ('todos' in step) {
    const plan = step.todos.map(({ text, status }) => ({ step: text, status: STATUS[status] }))
    return inCodeMode(`text(await tools.update_plan(${JSON.stringify({ plan })}))`)
  }
  if ('subagent' in step) {
    if (prepared.includes('spawn')) return call('wait_agent', { timeout_ms: PATIENCE_MS }, 'collaboration')
    const task = { task_name: uniqueId('worker'), message: subagentCue, fork_turns: 'none' }
    return { ...call('spawn_agent', task, 'collaboration'), preparation: step.background ? undefined : 'spawn' }
  }
  if ('asyncQuestion' in step) {
    return call('request_user_input_async', { questions: [{ title: step.asyncQuestion, options: step.choices }] })
  }
  return call('request_user_input', { questions: questionsOf(step).map(asDialog) })
}

function runShell({ shell, needsApproval, background }: Extract<Act, { shell: string }>): Move {
  const approval = needsApproval ? { sandbox_permissions: 'require_escalated', justification: 'May I run this?' } : {}
  const start = `tools.exec_command(${JSON.stringify({ cmd: shell, yield_time_ms: background ? 250 : 30_000, ...approval })})`
  if (background) return inCodeMode(`text(await ${start})`)
  // A command that outlasts one call keeps a session, which is polled until it ends.
  return inCodeMode(`let result = await ${start}
text(result.output)
while (result.session_id != null) {
  result = await tools.write_stdin({ session_id: result.session_id, chars: '', yield_time_ms: 30000 })
  text(result.output)
}`)
}

function asDialog({ question, choices }: Question, index: number): object {
  const options = choices.map((label) => ({ label, description: '' }))
  return { id: `q${index + 1}`, header: `Question ${index + 1}`, question, options }
}

function inCodeMode(javascript: string): Move {
  return call('exec', `// @exec: {"yield_time_ms": ${PATIENCE_MS}}\n${javascript}`)
}

function call(name: string, input: unknown, namespace?: string): Move {
  return { calls: [{ name, namespace, input }] }
}
