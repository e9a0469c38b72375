import { inWords } from '../../rules/text/words.ts'
import { clonesOn, listRepos } from '../../store/repos.ts'
import type { App } from '../app.ts'
import { viewRepo } from '../repos.ts'
import { readQueue } from './queue.ts'

/** There is one gatekeeper, so the shared checkouts are all on one node: at first, the one that added one first. */
export async function queueHost(app: App): Promise<string> {
  if (!app.cluster) return app.host
  const { host } = await readQueue(app.store.db)
  if (host !== null && (await clonesOn(app.store.db, host)).length > 0) return host
  for (const clone of await listRepos(app.store.db)) if ((await viewRepo(app, clone, inWords)).shared) return clone.host
  return app.host
}
