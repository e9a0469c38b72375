import { expect } from 'vitest'
import type { Vigie } from './vigie.ts'

/** Launches a `shell` task that shows what its session was given, then runs `script`. */
export async function launchWithToken(vigie: Vigie, script = '') {
  const { id } = await vigie.launch({ title: 'Show the token', prompt: `echo "<$VIGIE_TOKEN>"; ${script}` })
  await expect.poll(() => vigie.screen(id)).toMatch(/<task\S+>/)
  const [, token] = /<(task\S+)>/.exec(await vigie.screen(id)) ?? []
  return { id, token }
}
