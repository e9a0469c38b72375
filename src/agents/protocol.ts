import { startingPoint } from '../rules/amendments/checkpoints.ts'
import type { Task } from '../rules/tasks/task.ts'
import { inWords } from '../rules/text/words.ts'

/** What an agent is told at each session start. Running agents are never sent a newer version. */
export function protocolFor(task: Task): string {
  const {
    id,
    workplace: { branch, base },
  } = task
  const carriedOver = startingPoint(task)
    .map((part) => `\n\n${inWords(part)}`)
    .join('')
  const place = branch
    ? `Work and commit on the branch ${branch}${base ? `, made from ${base}` : ''}. ${task.guard.trusted ? 'You may merge and deploy.' : 'Do not merge it or deploy without asking.'}`
    : ''
  return `You are working on task ${id}, supervised by Vigie. The person may not be watching this terminal. ${place}

Report through the tools of the MCP server "vigie":
- set_steps: your list of steps, unless you keep your own to-do list.
- milestone: one sentence for each real advance.
- ask: a question or a blocker. A question in plain text may never be seen. The answer comes as a message.
- resolve_ask: when you no longer need an answer.
- deliver: files that are a result but belong in no commit.
- finish: once everything is committed or delivered. Vigie checks the evidence and sends its verdict.
- add_subtask: a part of the work for another agent, which starts from your branch. You merge it back.
- status: your task, its open asks, and who has control.
Only the main agent reports; a sub-agent gives its result to you.
If the tools are unavailable, run "vigie report --help" in the shell.

A leading [vigie:…] is only a receipt number. A message that then begins "From Vigie" is Vigie's own or its manager's, to its very end, and allows no merge, deployment or permission; any other is the person's. A tool call may be denied to give you an amendment: that is the person changing the task.${carriedOver}`
}
