import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeLine } from './fixtures/transcripts.ts'
import { claudeSession } from './support/outside-sessions.ts'
import { contentOf } from './support/shell-tasks.ts'
import { startVigie } from './support/vigie.ts'

const SHOWS_TOKEN = ['sh', '-c', 'echo "$VIGIE_TOKEN" > "$HOME/$VIGIE_TASK"; sleep 300']

test('a task merged into another leaves it its session and its worktree, to stop and to clean up', async () => {
  const config = { timings: { cleanUpAfter: '1s' }, agents: { claude: { command: SHOWS_TOKEN } } }
  const vigie = await startVigie({ config })
  const conversation = claudeSession(vigie, 'shared')
  conversation.write(claudeLine.user('Paint it'), claudeLine.reply('m1'))
  const sessions = async () => (await vigie.tmux.panes()).map(({ name }) => name)

  /** Launches a task whose agent then says, by its hook, that it is in the conversation. */
  async function enter(title: string, parent?: string) {
    const task = await vigie.launch({ title, prompt: title, agent: 'claude', parent })
    const token = () => contentOf(join(vigie.userHome, task.id)) ?? ''
    await expect.poll(token).toMatch(/\n$/)
    await fetch(`${vigie.url}/hook`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token().trim()}`, 'content-type': 'application/json' },
      body: JSON.stringify({
        hook_event_name: 'SessionStart',
        session_id: 'shared',
        transcript_path: conversation.path,
      }),
    })
    return task
  }

  const first = await enter('First')
  const { id, worktree } = await enter('Second')
  const child = await enter('Child', id)
  const stray = (title: string) => expect.stringContaining(`“${title}” was merged into this task`)
  await vigie.until(child.id, { id, subtasks: [], notices: [stray('First'), stray('Child')] })
  expect(await sessions()).toHaveLength(3)

  vigie.keys(child.id, 'C-c')
  await vigie.until(id, { notices: [stray('First')] })
  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed', notices: [] })
  expect(await sessions()).not.toContain(`vigie-${first.id}`)

  await vigie.call('POST /api/tasks/{id}/abandon', { id })
  await expect.poll(() => [first.worktree, child.worktree, worktree].filter(existsSync)).toEqual([])
  expect(await sessions()).toEqual([])
})
