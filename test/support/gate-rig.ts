import type { Desk } from '../../src/app/waves/desk.ts'
import { keepGate } from '../../src/app/waves/gatekeeper.ts'
import { openCheckout } from '../../src/host/shared/checkout.ts'
import { readPosition } from '../../src/host/shared/position.ts'
import { readText, writeText } from '../../src/host/shared/text-files.ts'
import { inWords } from '../../src/rules/text/words.ts'
import type { Place } from '../../src/rules/waves/plan.ts'
import { asAppendix, recordEntry } from '../../src/rules/waves/shared-files.ts'
import { git, makeRepo, writeFiles } from './git.ts'
import { queueWorld, site } from './queue-world.ts'
import { scratchFolder } from './scratch.ts'

const FILES = { LOG: '# Log\n', 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n', 'd.txt': 'd\n' }

/** The real gatekeeper on real repositories, with the queue in memory. */
export function gateRig(settings: Record<string, Partial<Place>>, lockWaitMs = 20_000) {
  const folder = scratchFolder()
  const world = queueWorld()
  const roots = Object.fromEntries(
    Object.keys(settings).map((name) => [name, makeRepo(folder, { name, files: FILES })]),
  )
  const { signal } = new AbortController()

  const desk: Desk = {
    read: async () => structuredClone(world.queue),
    change: async (rule) => world.server(rule),
    sites: () =>
      Promise.all(
        Object.entries(roots).map(async ([name, root]) =>
          site(name, { ...settings[name], root, ...(await readPosition(root)) }),
        ),
      ),
    open: (root) => openCheckout(root, { env: {}, timeoutMs: 20_000, lockWaitMs, signal }),
    withPen: (work) => work(),
    stopping: signal,
    warn(error) {
      throw error
    },
  }

  return {
    folder,
    world,
    roots,
    desk,
    subjects: (repo: string) => git(roots[repo], 'log', '--reverse', '--format=%s').split('\n').slice(1),

    async deposit(repo: string, files: Record<string, string>) {
      const root = roots[repo]
      writeFiles(root, files)
      const checkout = await desk.open(root)
      const { head } = await checkout.position()
      await checkout.startFrom(head)
      const staged = await checkout.stage(Object.keys(files)).finally(checkout.close)
      return world.deposit(repo, Object.keys(files)[0], { root, head, ...staged })
    },

    async append(repo: string, text: string, change: string) {
      const root = roots[repo]
      world.server((queue) => recordEntry(queue, { repo, root, path: 'LOG', text, change, offset: null }))
      await writeText(root, 'LOG', asAppendix(await readText(root, 'LOG'), text), 'append')
    },

    /** Returns the last wave's verdicts, and why it stopped. */
    async wave() {
      world.claim('end-of-day')
      await keepGate(desk)
      const { steps, refusal } = world.queue.reports.at(-1)
      return { verdicts: steps.map(({ verdict }) => verdict).join(' '), why: refusal ? inWords(refusal.why) : null }
    },
  }
}
