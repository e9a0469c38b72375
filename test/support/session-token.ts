import { join } from 'node:path'
import { expect } from 'vitest'
import { contentOf } from './shell-tasks.ts'
import type { Vigie } from './vigie.ts'

/** Launches a `shell` task that shows its token, then runs `script`. */
export async function launchWithToken(vigie: Vigie, script = '') {
  const prompt = `echo "<$VIGIE_TOKEN>"; echo "$VIGIE_TOKEN" > "${vigie.folder}/token-$VIGIE_TASK"; ${script}`
  const { id } = await vigie.launch({ title: 'Show the token', prompt })
  // From a file, since polling the screen starts so many processes that it slows the launch.
  const written = () => contentOf(join(vigie.folder, `token-${id}`)) ?? ''
  await expect.poll(written).toMatch(/^task\S+\n$/)
  // The script runs before its start is recorded.
  await vigie.until(id, { session: 'running' })
  return { id, token: written().trim() }
}
