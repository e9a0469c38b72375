import { readTranscript } from '../agents/transcript/read.ts'
import { titleOf } from '../rules/tasks/create.ts'
import { knownTranscripts } from '../store/cursors.ts'
import { adapterOf, agentNamed, agentNames } from './agents.ts'
import type { App } from './app.ts'

/** The recent transcripts that no task has read, newest first. */
export async function adoptable(app: App): Promise<{ path: string; agent: string; modifiedAt: number }[]> {
  const since = app.clock.now() - app.settings.timings.adoptWithinMs
  const found = await Promise.all(
    agentNames(app).map(async (agent) => {
      const { adapter, program } = agentNamed(app, agent)
      return ((await adapter.recentTranscripts?.(program, since)) ?? []).map((transcript) => ({ ...transcript, agent }))
    }),
  )
  const known = await knownTranscripts(
    app.store.db,
    found.flat().map(({ path }) => path),
  )
  return found
    .flat()
    .filter(({ path }) => !known.has(path))
    .sort((one, other) => other.modifiedAt - one.modifiedAt)
}

/** From the transcript's first batch alone, since it may be of any size. */
export async function glanceAt(path: string, agent: string): Promise<{ title: string | null; folder: string | null }> {
  const format = adapterOf(agent).transcript
  const first = format && (await readTranscript(path, format, null, 'main').catch(() => null))
  if (!first) return { title: null, folder: null }
  const { title, cwd } = first.cursor.progress.header
  const words = title ?? first.facts.find((fact) => fact.type === 'typed')?.text
  return { title: words ? titleOf(words) : null, folder: cwd }
}
