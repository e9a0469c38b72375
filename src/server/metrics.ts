import type { Context } from 'hono'
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client'
import { version } from '../../package.json'
import type { App } from '../app/app.ts'
import { viewNodes } from '../app/operations/nodes.ts'
import { countsBy } from '../store/counts.ts'

const ofProcess = new Registry()
collectDefaultMetrics({ register: ofProcess })

/** The workspace's figures are read from the database, so every node gives the same ones. */
export async function serveMetrics(app: App, context: Context): Promise<Response> {
  const registry = new Registry()
  function gauge(name: string, help: string, values: [labels: Record<string, string>, value: number][]): void {
    const metric = new Gauge({
      name: `vigie_${name}`,
      help,
      labelNames: Object.keys(values[0]?.[0] ?? {}),
      registers: [registry],
    })
    for (const [labels, value] of values) metric.set(labels, value)
  }
  const [counts, nodes] = [await countsBy(app.store.db), await viewNodes(app)]
  gauge('info', 'The node that answers', [[{ node: app.host, version }, 1]])
  gauge(
    'tasks',
    'Tasks',
    counts.tasks.map(({ count, ...labels }) => [labels, count]),
  )
  gauge(
    'open_asks',
    'Open asks',
    counts.asks.map(({ count, ...labels }) => [labels, count]),
  )
  gauge(
    'pending_effects',
    'Effects that have yet to run to their end',
    counts.effects.map(({ count, ...labels }) => [labels, count]),
  )
  gauge(
    'dispatches',
    'Notices on their channels',
    counts.dispatches.map(({ count, ...labels }) => [labels, count]),
  )
  gauge(
    'node_up',
    'Whether the node is heard from',
    nodes.map(({ name, status }) => [{ node: name }, +(status !== 'silent')]),
  )
  gauge(
    'node_slots',
    'How many tasks may work on the node',
    nodes.map(({ name, maxRunning }) => [{ node: name }, maxRunning]),
  )
  gauge(
    'node_slots_used',
    'How many do',
    nodes.map(({ name, working }) => [{ node: name }, working]),
  )
  gauge('followed_sessions', 'Tasks that this node watches', [[{}, app.followed.size]])
  return context.body(await Registry.merge([registry, ofProcess]).metrics(), 200, {
    'content-type': registry.contentType,
  })
}
