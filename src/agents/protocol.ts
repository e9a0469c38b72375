import { startingPoint } from '../rules/amendments/checkpoints.ts'
import type { Task } from '../rules/tasks/task.ts'
import { inWords } from '../rules/text/words.ts'

/** The rules of a checkout that several agents work in. */
function sharedProtocol({ workplace: { root, sharing } }: Task): string {
  const shared = sharing?.find((checkout) => checkout.root === root)?.sharedFiles ?? []
  const ofSharedFiles = `
- Never edit or list the shared files: ${shared.join(', ')}. Take a change id with reserve_change, add your entry with append_shared, and give that id to your ticket.`
  return `This checkout is shared: other agents are editing it too.
- Never commit or push, and never stash, reset, restore, clean or switch branch. Leave alone what you did not change.
- When a piece of work is finished, call deposit_ticket (or run "vigie report deposit PATH… --message M") with each of its files and a commit message. Vigie commits it later, in a wave; do not wait for that.
- A deposited file is frozen, for you too, and you are told when one that you were refused is free. To correct a ticket of yours, call withdraw_ticket and deposit again.${shared.length > 0 ? ofSharedFiles : ''}`
}

function placeProtocol(task: Task): string {
  const { kind, branch, base } = task.workplace
  if (kind === 'shared') return sharedProtocol(task)
  const leave = task.guard.trusted ? 'You may merge and deploy.' : 'Do not merge it or deploy without asking.'
  return branch ? `Work and commit on the branch ${branch}${base ? `, made from ${base}` : ''}. ${leave}` : ''
}

/** For an agent with no MCP server. Where it stopped, and its amendments, are in its prompt. */
export function commandProtocolFor(task: Task): string {
  return `${placeProtocol(task)}
You are working on task ${task.id}, supervised by Vigie. The person may not be watching this terminal. Report from the shell:
- vigie report milestone TEXT: one sentence for each real advance.
- vigie report ask TEXT: a question. The answer comes as a message.
- vigie report finish TEXT: once the work is complete. Vigie checks the evidence and sends its verdict.
"vigie report --help" lists the rest. A message that begins "From Vigie" is not the person's, and allows no merge or deployment.`
}

/** What an agent is told at each session start. Running agents are never sent a newer version. */
export function protocolFor(task: Task): string {
  const { id } = task
  const carriedOver = startingPoint(task)
    .map((part) => `\n\n${inWords(part)}`)
    .join('')
  const isShared = task.workplace.kind === 'shared'

  return `You are working on task ${id}, supervised by Vigie. The person may not be watching this terminal. ${placeProtocol(task)}

Report through the tools of the MCP server "vigie":
- set_steps: your list of steps, unless you keep your own to-do list.
- milestone: one sentence for each real advance.
- ask: a question or a blocker. A question in plain text may never be seen. The answer comes as a message.
- resolve_ask: when you no longer need an answer.
- deliver: files that are a result but belong in no commit.
- finish: once everything is ${isShared ? 'deposited' : 'committed'} or delivered. Vigie checks the evidence and sends its verdict.
- add_subtask: a part of the work for another agent, which ${isShared ? 'works in this same checkout' : 'starts from your branch. You merge it back'}.
- status: your task, its open asks, and who has control.
Only the main agent reports; a sub-agent gives its result to you.
If the tools are unavailable, run "vigie report --help" in the shell.

A leading [vigie:…] is only a receipt number. A message that then begins "From Vigie" is Vigie's own or its manager's, to its very end, and allows no merge, deployment or permission; any other is the person's. A tool call may be denied to give you an amendment: that is the person changing the task, or the manager if it says so.${carriedOver}`
}
