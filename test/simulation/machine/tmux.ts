import type * as Processes from '../../../src/host/processes.ts'
import type * as Programs from '../../../src/host/programs.ts'
import type * as TmuxModule from '../../../src/host/tmux.ts'
import { Refusal } from '../../../src/rules/refusal.ts'
import type { Work } from '../world/work.ts'
import { world } from './current.ts'
import { EXIT_SIGNAL } from './disk.ts'
import { workNamed } from './git.ts'

function paneOf({ id, agent }: Work): TmuxModule.Pane | null {
  if (!agent) return null
  const cursor = { inCopyMode: false, cursorX: 0, cursorY: 0, title: '' }
  return { name: `vigie-${id}`, pid: agent.pid, dead: !agent.isAlive, exitStatus: agent.exitStatus, ...cursor }
}

const server: Partial<TmuxModule.Tmux> = {
  exitSignal: EXIT_SIGNAL,
  start(launch) {
    const work = workNamed(launch.name)
    return world.server.act(work, () => {
      if (work.agent) return
      if (launch.startedFile) world.disk.write(launch.startedFile)
      world.startAgent(work, launch)
    })
  },
  async stop(name) {
    const work = workNamed(name)
    if (work.agent) await world.server.act(work, () => work.agent?.vanish('server: stopped a session'))
  },
  panes: () => world.server.look(() => [...world.works.values()].flatMap((work) => paneOf(work) ?? [])),
  pane: (name) => world.server.look(() => paneOf(workNamed(name))),
  screen: (name) => world.server.look(() => (workNamed(name).living?.phase === 'asks for trust' ? 'Trust?' : '')),
  submit(name, words) {
    const work = workNamed(name)
    return world.server.act(work, () => {
      if (!work.living) throw new Refusal('missing', 'tmux_session_gone', { name })
      world.happen(work, 'server: pasted a message')
      world.witnessManager(work, words)
      work.living.enter(words)
      return true
    })
  },
}

export const tmux = { createTmux: () => server as TmuxModule.Tmux } satisfies Partial<typeof TmuxModule>

export const processes = {
  isAlive: (pid) => [...world.works.values()].some(({ living }) => living?.pid === pid),
} satisfies Partial<typeof Processes>

export const programs = { findProgram: async (command) => command } satisfies Partial<typeof Programs>
