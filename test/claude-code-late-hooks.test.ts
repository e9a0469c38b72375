import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startWith } from './contract/agents.ts'
import { writeScript } from './support/scratch.ts'
import { contentOf } from './support/shell-tasks.ts'

const LOWER_AUTONOMY = [expect.stringContaining('will now stop at each command')]

/** Claude Code does not wait for a dialog's hook, so a quick person can answer before it reaches the server. */
async function approvedBeforeItsHook() {
  const { vigie, run, presses, rests, terminal } = await startWith('claude', { ordinaryUser: true })
  const launcher = join(vigie.home, 'bin/vigie-hook')
  const held = join(vigie.folder, 'held')
  renameSync(launcher, `${launcher}-real`)
  writeScript(
    launcher,
    `[ "$1" = wait ] || exec ${launcher}-real "$@"
    { echo "$VIGIE_TOKEN"; cat; } > ${held}.part && mv ${held}.part ${held}`,
  )

  const id = await run([{ plan: '# Add a greeting' }, { say: 'Implementing.' }], { plan: true, autonomy: 'full' })
  await expect.poll(() => contentOf(held)).toBeTruthy()
  await presses(id, terminal.approvePlan, terminal.planDialog)
  await rests(id, 'Implementing.')
  const task = await vigie.until(id, { asks: [], notices: LOWER_AUTONOMY })

  const [token, request] = readFileSync(held, 'utf8').split('\n')
  async function sendHook(changes = {}) {
    const reply = await fetch(`${vigie.url}/hook`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ...JSON.parse(request), ...changes }),
    })
    expect(reply.ok).toBe(true)
  }
  return { vigie, task, terminal, sendHook }
}

test('a plan’s hook that comes just after its approval does not put the task back in plan mode', async () => {
  const { vigie, task, sendHook } = await approvedBeforeItsHook()
  const [, call] = readFileSync(task.transcript, 'utf8').match(/"id":"([^"]+)","name":"ExitPlanMode"/)
  // Said again, so that the call's batch has not ended when the dialog's hook comes.
  await sendHook({ hook_event_name: 'PreToolUse', tool_use_id: call })
  await sendHook({ hook_event_name: 'PostToolUse', tool_use_id: call, permission_mode: 'default' })
  await sendHook()
  expect(await vigie.task(task.id)).toMatchObject({ asks: [], notices: LOWER_AUTONOMY })
})

test('a plan’s hook that comes after `/clear` does not take the task back to the old conversation', async () => {
  const { vigie, task, terminal, sendHook } = await approvedBeforeItsHook()
  await vigie.type(task.id, terminal.fresh)
  const { conversation } = await vigie.until(task.id, { conversation: expect.not.stringContaining(task.conversation) })
  await sendHook()
  expect(await vigie.task(task.id)).toMatchObject({ conversation, asks: [] })
})
