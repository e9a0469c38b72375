import { EventEmitter, setMaxListeners } from 'node:events'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Logger } from 'pino'
import { createGitHubForge } from '../forge/github/index.ts'
import { localForge } from '../forge/local/index.ts'
import { guardedActs } from '../guard/index.ts'
import { shellQuote } from '../host/shell.ts'
import { createTmux } from '../host/tmux.ts'
import { managerChoice, managerState } from '../rules/manager/state.ts'
import { NOTICE_KINDS } from '../rules/notices/notice.ts'
import type { Settings } from '../settings/workspace-settings.ts'
import { completeEffect, pendingEffects } from '../store/effects.ts'
import { createJobQueue, type Worker } from '../store/job-queue.ts'
import type { Person } from '../store/people.ts'
import { loadWorkspace } from '../store/workspace.ts'
import { type App, type AppEvents, inBackground } from './app.ts'
import type { Clock } from './clock.ts'
import { databaseUrl, openEngine, openMigrated } from './database.ts'
import { keepDeadlines } from './deadlines.ts'
import { decide } from './decide.ts'
import { effects } from './effects/index.ts'
import { settleGoals } from './goals/goals.ts'
import { hostName } from './host-name.ts'
import { inheritedEnv } from './inherited-env.ts'
import { backgroundSlots } from './manager/background-slots.ts'
import { catchUpOnManager } from './manager/switch.ts'
import { binFolder, spoolFolder } from './paths.ts'
import { firstOwner } from './people.ts'
import { followTasks } from './sensors/follow.ts'
import { followHostedPrs } from './sensors/hosted-prs.ts'
import { rescheduleQueue } from './waves/changes.ts'

export interface AppOptions {
  home: string
  url: string
  env: NodeJS.ProcessEnv
  settings: Settings
  clock: Clock
  log: Logger
  /** How to run this installation's `vigie`, and its hook. */
  programs: { cli: string[]; hook: string[] }
}

export interface OpenApp {
  app: App
  owner: Person
  /** Catches up on what agents did and reported meanwhile, and only then acts on what was left pending. */
  start(replayReports: () => Promise<void>): Promise<void>
  /** Agents are left running. */
  close(): Promise<void>
}

/** Sessions call these by a fixed path, so that they follow Vigie when it is moved or upgraded. */
async function writeLauncher(home: string, name: string, command: string[]): Promise<void> {
  const path = join(binFolder(home), name)
  await writeFile(`${path}.new`, `#!/bin/sh\nexec ${command.map(shellQuote).join(' ')} "$@"\n`, { mode: 0o700 })
  await rename(`${path}.new`, path)
}

export async function openApp({ home, url, env, settings, clock, log, programs }: AppOptions): Promise<OpenApp> {
  for (const folder of [binFolder(home), spoolFolder(home)]) await mkdir(folder, { recursive: true, mode: 0o700 })
  const engine = await openEngine(home, databaseUrl(settings, env))
  const store = await openMigrated(engine, home)
  // Only now: a version that cannot open the database must not take over the running agents.
  await writeLauncher(home, 'vigie', programs.cli)
  await writeLauncher(home, 'vigie-hook', programs.hook)
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  const { maxRunning, resumeAtReset, tokenBudget = null, limits, timings } = settings
  // A node gets its name on joining.
  const host = 'listen' in engine ? '' : await hostName(home)
  const worker: Worker = {
    run: ({ kind, subject }) => effects[kind](app, subject),
    complete: (effect) => store.write(({ db }) => completeEffect(db, effect)),
    onError: ({ kind, subject }, error) => log.error({ err: error, task: subject }, `the ${kind} effect failed`),
  }
  const app: App = {
    home,
    host,
    cluster: null,
    url,
    env: inheritedEnv(env),
    settings,
    policy: {
      ...timings,
      maxRunning,
      resumeAtReset,
      tokenBudget,
      chatCards: settings.chat.cards,
      chatMessages: settings.chat.waitingMessages,
      longestPlan: settings.manager.longestPlan,
      managerActs: limits.managerActs,
      nudgesInARow: limits.nudgesInARow,
      rewordings: limits.rewordings,
      refusalsInARow: limits.refusalsInARow,
      feedbackRounds: limits.feedbackRounds,
      goalAttempts: settings.goals.attempts,
      goalTokenBudget: settings.goals.tokenBudget ?? null,
      findActs: guardedActs,
      waves: settings.waves,
      mutedNotices: NOTICE_KINDS.filter((kind) => !settings.notices[kind]),
      manager: managerState(managerChoice((await loadWorkspace(store.db)).manager, settings.manager.agent)),
    },
    clock,
    log,
    store,
    jobs: createJobQueue(host, worker),
    tmux: createTmux(home),
    forge: localForge,
    hosted: createGitHubForge({
      env,
      hosts: settings.github.hosts,
      mergeMethod: settings.github.mergeMethod ?? null,
      timeoutMs: settings.timings.forgeTimeoutMs,
      now: clock.now,
    }),
    events: new EventEmitter<AppEvents>().setMaxListeners(0),
    followed: new Map(),
    inBackgroundSlot: backgroundSlots(settings.manager.backgroundTurns),
    turns: new Map(),
    replies: new Map(),
    closing: closing.signal,
  }

  async function close(): Promise<void> {
    closing.abort()
    await app.jobs.close()
    await store.close()
  }
  const asNode = 'listen' in engine ? { engine, ...(await import('./nodes/join.ts')) } : null
  await asNode
    ?.joinCluster(app, asNode.engine, worker)
    .catch((error: unknown) => close().then(() => Promise.reject(error)))

  return {
    app,
    owner: await firstOwner(store, env),
    async start(replayReports) {
      const pending = await pendingEffects(store.db, app.host)
      await catchUpOnManager(app)
      // Launches first, so that no sensor takes a session that is still to start for one that has gone.
      for (const effect of pending) if (effect.kind === 'launch') app.jobs.offer(effect)
      const followAdopted = await followTasks(app, replayReports)
      for (const effect of pending) if (effect.kind !== 'launch') app.jobs.offer(effect)
      await app.jobs.start?.()
      asNode?.keepPresence(app)
      inBackground(
        app,
        'catching up on adopted sessions',
        followAdopted().finally(() => keepDeadlines(app)),
      )
      followHostedPrs(app)
      const { appToken, api } = settings.slack ?? {}
      if (appToken) {
        const loading = import('./notices/slack-answers.ts')
        inBackground(
          app,
          'connecting to Slack',
          loading.then(({ takeSlackAnswers }) => takeSlackAnswers(app, { appToken, api })),
        )
      }
      inBackground(app, 'settling the goals', decide(app, settleGoals))
      inBackground(app, 'scheduling the next wave', rescheduleQueue(app))
    },
    close,
  }
}
