import type { EventEmitter } from 'node:events'
import type { Logger } from 'pino'
import type { Forge } from '../forge/forge.ts'
import type { HostedForge } from '../forge/hosted.ts'
import type { Tmux } from '../host/tmux.ts'
import type { Goal } from '../rules/goals/goal.ts'
import type { Policy } from '../rules/policy.ts'
import type { Task } from '../rules/tasks/task.ts'
import type { Settings } from '../settings/workspace-settings.ts'
import type { JobQueue } from '../store/job-queue.ts'
import type { Person } from '../store/people.ts'
import type { Store } from '../store/store.ts'
import type { LiveReply, ReplyNews } from './chat/live.ts'
import type { Clock } from './clock.ts'
import type { InBackgroundSlot } from './manager/background-slots.ts'
import type { EndedTurn, RunningTurn } from './manager/running-turn.ts'
import type { Cluster } from './nodes/cluster.ts'

export interface AppEvents {
  /** Something was committed. A null task stands for any other unit. */
  changed: [{ taskId: string | null; revision: number }]
  /** The task as just committed, or null once it has been merged into another. */
  task: [id: string, task: Task | null]
  /** The goal as just committed, when it was paused, resumed or ended, or its budget ran out or was raised. */
  goal: [goal: Goal]
  deadline: [at: number]
  /** Another node may have changed a unit that is not a task. */
  heard: []
  /** This person's token or role has changed, so what they hold open must be checked again. */
  rights: [person: Person]
  /** More of the manager's reply to that person, which nobody else may read. */
  reply: [person: string, news: ReplyNews]
  turnEnded: [ended: EndedTurn]
  /** Somebody asked the server to stop. */
  stop: []
}

/** The parts of a running workspace, which operations, sensors and effects all work with. */
export interface App {
  home: string
  host: string
  /** Null on SQLite. */
  cluster: Cluster | null
  /** Where agents reach the server. */
  url: string
  /** The environment that agents, `setup` and `verify` inherit. */
  env: Record<string, string>
  settings: Settings
  policy: Policy
  clock: Clock
  log: Logger
  store: Store
  jobs: JobQueue
  tmux: Tmux
  forge: Forge
  hosted: HostedForge
  events: EventEmitter<AppEvents>
  /** The tasks that this host watches, as last committed. */
  followed: Map<string, Task>
  inBackgroundSlot: InBackgroundSlot
  /** The manager's turns that are under way, by id. */
  turns: Map<string, RunningTurn>
  /** The replies that the manager is writing, by person. */
  replies: Map<string, LiveReply>
  /** Aborts when the server is stopping. */
  closing: AbortSignal
}

/** For work that nobody awaits: a failure is logged, and the next sweep tries again. */
export function inBackground(app: App, what: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    if (!app.closing.aborted) app.log.error({ err: error }, `${what} failed`)
  })
}
