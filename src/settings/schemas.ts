import * as z from 'zod'
import { LANGUAGES } from '../rules/text/language.ts'
import type { TextCode } from '../rules/text/text.ts'
import * as value from './values.ts'

const BUILT_IN_AGENTS = ['claude', 'codex']

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, 'settings_want_keys' satisfies TextCode)
}

const agent = section({ command: value.command.optional(), env: value.variables.prefault({}) })

const timings = section({
  idleAfter: value.duration.prefault('3m'),
  closedAfter: value.duration.prefault('3m'),
  startWithin: value.duration.prefault('2m'),
  backgroundWorkFor: value.duration.prefault('30m'),
  standBackFor: value.duration.prefault('15m'),
  planAskAfter: value.duration.prefault('5m'),
  controlAskAfter: value.duration.prefault('30m'),
  backToDoneAfter: value.duration.prefault('15m'),
  cleanUpAfter: value.duration.prefault('1d'),
  reopenFor: value.duration.prefault('1d'),
  foldAfter: value.duration.prefault('1d'),
  remindBefore: value.duration.prefault('1h'),
  inviteFor: value.duration.prefault('7d'),
  proofWithin: value.duration.prefault('30s'),
  transcriptWithin: value.duration.prefault('1m'),
  adoptedTurnSilentAfter: value.duration.prefault('30m'),
  managerCapFor: value.duration.prefault('1h'),
  consentWithin: value.duration.prefault('1m'),
  joinWithin: value.timer.prefault('30s'),
  patrolEvery: value.timer.prefault('1h'),
  adoptWithin: value.duration.prefault('1d'),
  recoverWithin: value.timer.prefault('10m'),
  goalPatrolEvery: value.timer.prefault('15m'),
  prsEvery: value.timer.prefault('1m'),
  forgeTimeout: value.timer.prefault('10s'),
  nodeBeatEvery: value.timer.prefault('5s'),
  nodeSilentAfter: value.timer.prefault('30s'),
  sweepEvery: value.timer.prefault('1m'),
  depositAnswerWithin: value.timer.prefault('45s'),
  indexLockWait: value.timer.prefault('30s'),
  commandTimeout: value.timer.prefault('30m'),
})

const limits = section({
  requestBytes: value.size.prefault('1MiB'),
  messageBytes: value.size.prefault('256KiB'),
  deliveredFileBytes: value.size.prefault('100MiB'),
  managerActs: value.count.default(6),
  nudgesInARow: value.count.default(3),
  rewordings: value.count.default(2),
  ticketPaths: value.count.default(10_000),
  refusalsInARow: value.count.default(3),
  feedbackRounds: value.count.default(3),
})

const github = section({
  hosts: z
    .record(z.string(), section({ api: value.url.optional() }), 'settings_want_keys' satisfies TextCode)
    .prefault({}),
  mergeMethod: value.oneOf('merge', 'squash', 'rebase').optional(),
  webhookSecret: value.word.optional(),
})

const manager = section({
  agent: value.oneOf('claude', 'codex').optional(),
  model: value.word.optional(),
  silentAfter: value.timer.prefault('4m'),
  callsPerTurn: value.count.default(40),
  backgroundTurns: value.count.default(2),
  patrolTasks: value.count.default(25),
  longestPlan: value.count.default(60_000),
})

const goals = section({
  autoRun: value.onOrOff.default(true),
  mainMerge: value.oneOf('approve', 'auto').default('approve'),
  autonomy: value.oneOf('default', 'edits', 'full').default('default'),
  tokenBudget: value.count.optional(),
  attempts: value.count.default(3),
  maxTasks: value.count.default(100),
})

const notices = section({
  question: value.onOrOff.default(true),
  awaiting_merge: value.onOrOff.default(true),
  completed: value.onOrOff.default(true),
  progress: value.onOrOff.default(true),
  blocked: value.onOrOff.default(true),
  custom: value.onOrOff.default(true),
})

const chat = section({
  contextSize: value.size.prefault('32KiB'),
  cards: value.count.default(10),
  waitingMessages: value.count.default(20),
})

const waves = section({
  size: value.count.default(8),
  queuedTickets: value.count.default(200),
  endOfDay: value.timeOfDay.prefault('18:00'),
})

const guardMode = value.oneOf('report', 'hold')

export const workspaceSchema = section({
  port: value.port.optional(),
  host: value.host.default('127.0.0.1'),
  publicUrl: value.url.optional(),
  database: value.postgresUrl.optional(),
  nodeUrl: value.url.optional(),
  maxRunning: value.count.default(8),
  defaultAgent: value.word.optional(),
  tokenBudget: value.count.optional(),
  resumeAtReset: value.onOrOff.default(false),
  agents: z.record(z.string(), agent, 'settings_want_keys' satisfies TextCode).prefault({}),
  guard: guardMode.default('report'),
  github: github.prefault({}),
  manager: manager.prefault({}),
  goals: goals.prefault({}),
  notices: notices.prefault({}),
  slack: section({
    webhookUrl: value.url,
    appToken: value.word.optional(),
    api: value.url.optional(),
    language: value.oneOf(...LANGUAGES).default('en'),
  }).optional(),
  email: section({ smtp: value.smtpUrl, from: value.mailbox }).optional(),
  chat: chat.prefault({}),
  waves: waves.prefault({}),
  timings: timings.prefault({}),
  limits: limits.prefault({}),
}).superRefine(({ agents, defaultAgent }, context) => {
  for (const [name, { command }] of Object.entries(agents)) {
    if (command || BUILT_IN_AGENTS.includes(name)) continue
    context.addIssue({
      code: 'custom',
      path: ['agents', name, 'command'],
      ...value.problem('settings_command_missing'),
    })
  }
  const known = [...new Set([...BUILT_IN_AGENTS, ...Object.keys(agents)])]
  if (defaultAgent === undefined || known.includes(defaultAgent)) return
  const unknownAgent = value.problem('settings_unknown_agent', { known: known.join(', ') })
  context.addIssue({ code: 'custom', path: ['defaultAgent'], ...unknownAgent })
})

export const repoSchema = section({
  base: value.word.optional(),
  setup: value.shellCommand.optional(),
  verify: value.shellCommand.optional(),
  openPr: value.onOrOff.default(true),
  forge: value.oneOf('auto', 'local').default('auto'),
  guard: guardMode.optional(),
  guarded: section({ merge: value.commandList.prefault([]), deploy: value.commandList.prefault([]) }).prefault({}),
  checkout: value.oneOf('worktree', 'shared').default('worktree'),
  check: value.shellCommand.optional(),
  validate: value.onOrOff.default(false),
  sharedFiles: z.array(value.repoPath, 'settings_want_paths' satisfies TextCode).prefault([]),
  ledger: value.repoPath.optional(),
  pins: z.record(z.string(), value.repoPath, 'settings_want_keys' satisfies TextCode).prefault({}),
  changePrefix: value.changePrefix.default('C-'),
}).superRefine(({ sharedFiles, ledger, pins }, context) => {
  const roles = Object.entries(pins).map(([name, file]) => ({ path: ['pins', name], file }))
  const taken = new Set(sharedFiles)
  for (const { path, file } of [...roles, ...(ledger ? [{ path: ['ledger'], file: ledger }] : [])]) {
    if (taken.has(file)) context.addIssue({ code: 'custom', path, ...value.problem('settings_file_used_twice') })
    taken.add(file)
  }
})
