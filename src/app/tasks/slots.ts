import { basename } from 'node:path'
import { SERVER } from '../../rules/actor.ts'
import { startTask, waitsOnlyForSlot } from '../../rules/tasks/launch.ts'
import { placeTask, type Site, siteFor } from '../../rules/tasks/placement.ts'
import type { Db } from '../../store/db.ts'
import { listNodes } from '../../store/nodes.ts'
import { listClones } from '../../store/repos.ts'
import { countWorking, queuedTasks } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { worktreePath } from '../paths.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'

export async function openSites(app: App, db: Db): Promise<(Site & { home: string })[]> {
  const alone = { name: app.host, home: app.home, maxRunning: app.policy.maxRunning, agents: [] }
  const nodes = app.cluster ? (await listNodes(db)).filter(({ silent, draining }) => !silent && !draining) : [alone]
  const clones = app.cluster ? await listClones(db) : []
  const sites = []
  for (const { name: host, home, maxRunning, agents } of nodes) {
    const roots = new Map(clones.filter((clone) => clone.host === host).map(({ name, path }) => [name, path]))
    sites.push({ host, home, agents, roots, freeSlots: maxRunning - (await countWorking(db, host)) })
  }
  return sites
}

/** Waiting tasks start in order, as far as the slots go, each on a host that can run it. */
export async function fillSlots(transaction: Transaction): Promise<void> {
  const { app, writing } = transaction
  const waiting = (await queuedTasks(writing.db)).filter(waitsOnlyForSlot)
  if (waiting.length === 0) return
  const sites = await openSites(app, writing.db)
  for (const task of waiting) {
    if (sites.every(({ freeSlots }) => freeSlots <= 0)) return
    const site = siteFor(task, task.parent ? (await taskIn(transaction, task.parent)).host : task.host, sites)
    if (!site) continue
    site.freeSlots -= 1
    const root = site.roots.get(task.repo ?? '')
    const path = worktreePath(site.home, basename(task.workplace.path))
    await applyToTask(transaction, await taskIn(transaction, task.id), SERVER, (change) => {
      if (root && site.host !== task.host) placeTask(change, site.host, { root, path })
      startTask(change)
    })
  }
}
