import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  COMMAND_AGENT,
  certifiedTask,
  DAY,
  dialogs,
  doneTask,
  evidence,
  HOUR,
  MINUTE,
  queuedTask,
  refusalOf,
  runningTask,
  SECOND,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { beginSend, failCutSends, giveUpOnProof, nextToSend } from '../messages/delivery.ts'
import { retryMessage, withdrawMessage } from '../messages/queue.ts'
import { isUnmerged } from '../prs/pr.ts'
import { mergeRefused, prRead, unlinkPr } from '../prs/prs.ts'
import { text, verbatim } from '../text/text.ts'
import { adoptedSessionBack } from './adoption.ts'
import { changeControl } from './control.ts'
import { abandonTask } from './ending.ts'
import { launchFailed, processStarting, resumeTask, startTask } from './launch.ts'
import { acceptTask, requestChanges } from './person.ts'
import { reportFiles, reportResolved } from './reports.ts'
import { sessionAbsent, sessionPresent, stopSession } from './session.ts'
import { giveUpOnReplies } from './settle.ts'

/** `pick` chooses among whatever the move could apply to. */
type Move = (world: TaskWorld, pick: number) => unknown

const among = <Item>(items: readonly Item[], pick: number) => items[pick % items.length]
const each = <Item>(items: Item[], pick: number, act: (item: Item) => unknown) =>
  items.length > 0 && act(among(items, pick))
const ref = (pick: number) => `call-${pick % 4}`

const personMoves: Record<string, Move> = {
  answer: (world, pick) =>
    each(world.openAsks(), pick, (ask) => {
      const { verbs, reply } = world.offer(ask)
      each([...verbs, ...(reply ? ['Red'] : [])], pick >> 2, (answer) => {
        expect([null, 'merge_under_way'], 'What an ask offers can be done').toContain(
          refusalOf(() => world.answer(ask, answer)),
        )
      })
    }),
  answerAny: (world, pick) => each(world.asks(), pick, (ask) => world.answer(ask, 'allow')),
  close: (world, pick) => each(world.openAsks(), pick, world.close),
  reopen: (world, pick) => each(world.asks(), pick, world.reopen),
  tell: (world) => world.tell('Hello'),
  type: (world, pick) => world.type(among(['B', 'why?'], pick)),
  start: (world) => world.person(startTask),
  stop: (world) => world.person(stopSession),
  resume: (world) => world.person(resumeTask),
  end: (world, pick) => world.person(pick % 4 === 0 ? abandonTask : acceptTask),
  requestChanges: (world) => world.person((change) => requestChanges(change, 'Shorter')),
  control: (world, pick) => world.person((change) => changeControl(change, among(['human', 'manager'] as const, pick))),
  withdraw: (world, pick) =>
    each(world.task.messages, pick, ({ id }) => world.person((change) => withdrawMessage(change, id))),
  retry: (world, pick) =>
    each(world.task.messages, pick, ({ id }) => world.person((change) => retryMessage(change, id))),
  unlink: (world, pick) => each(world.task.prs, pick, ({ id }) => world.person((change) => unlinkPr(change, id))),
}

/** Only an agent that Vigie has started can report. */
const reports: Record<string, Move> = {
  ask: (world, pick) => world.ask(`Question ${pick % 3}?`, { key: pick % 2 ? 'key' : null, blocker: pick % 5 === 0 }),
  resolve: (world) => world.agent((change) => reportResolved(change, null, null)),
  milestone: (world) => world.milestone(),
  finish: (world) => world.finish(),
  deliverFile: (world, pick) =>
    world.agent((change) => reportFiles(change, [{ name: 'a', source: ref(pick), sha256: 'f', bytes: 1 }])),
}

const verdicts = [
  (head: string) => evidence({ head }),
  (head: string) => evidence({ head, dirty: ['a.ts'] }),
  (head: string) => evidence({ head, commits: [], merged: true }),
  (head: string) => evidence({ head, commits: [] }, { files: [{ name: 'a', state: 'intact' }] }),
]

const facts: Record<string, Move> = {
  pass: (world, pick) => world.pass(among([SECOND, MINUTE, 4 * MINUTE, 20 * MINUTE, HOUR, DAY], pick)),
  boot: (world) => world.task.session.phase !== 'queued' && !world.task.readOnly && world.boot(),
  spawn: (world) => world.server((change) => processStarting(change, change.unit.session.run, null)),
  launchFails: (world) => world.server((change) => launchFailed(change, change.unit.session.run, verbatim('No'), null)),
  exit: (world, pick) => world.exit(among([0, 1, null], pick)),
  look: (world, pick) =>
    world.server((change) => {
      if (pick % 2) sessionAbsent(change)
      else for (const rule of [adoptedSessionBack, () => sessionPresent(change, 42)]) rule(change)
      giveUpOnProof(change)
      giveUpOnReplies(change)
    }),
  turn: (world, pick) => world.turn(pick % 3 === 0),
  dialog: (world, pick) =>
    world.show(
      among(
        [
          dialogs.plan(`Plan ${pick % 3}`, ref(0)),
          dialogs.permission('ls', ref(1)),
          dialogs.question(['One?', 'Two?'], true, ref(2)),
          dialogs.question(['One?', 'Two?'], false, ref(3)),
        ],
        pick,
      ),
    ),
  dialogEnds: (world, pick) =>
    world.dialogEnds(ref(pick), {
      verdict: among(['granted', 'refused', 'dropped'] as const, pick),
      by: among(['vigie', 'terminal', 'unknown'] as const, pick >> 2),
    }),
  dialogsGone: (world) => world.see({ type: 'dialogs_gone', at: world.now }),
  tokens: (world) => world.see({ type: 'tokens', count: 700 }),
  apiFails: (world) => world.see({ type: 'api_failure', at: world.now, message: 'Limit', resetsAt: world.now + HOUR }),
  send: (world, pick) => (pick % 2 ? world.send() : world.deliver()),
  sendIsCut: (world) =>
    world.server(
      (change) => beginSend(change, nextToSend(change.unit, change.policy)?.id ?? '') && failCutSends(change),
    ),
  judge: (world, pick) => world.judge(among(verdicts, pick)(`c${pick % 3}`), pick % 5 > 0),
  commit: (world, pick) => world.commit(`c${pick % 3}`),
  mergeEnds: (world, pick) =>
    pick % 2
      ? world.merged()
      : each(world.task.prs, pick >> 1, ({ id }) =>
          world.server((change) => mergeRefused(change, id, text('forge_base_keeps_moving'))),
        ),
  prSettles: (world, pick) =>
    each(
      world.task.prs.filter(({ merging }) => !merging),
      pick,
      ({ id, head }) =>
        world.server((change) =>
          prRead(change, id, pick % 3 ? { state: 'merged', head, mergeCommit: 'm' } : { state: 'closed', head }),
        ),
    ),
}

const moves = { ...personMoves, ...reports, ...facts }
const policy = { tokenBudget: 1000, resumeAtReset: true, refusalsInARow: 2 }
const beginnings = {
  queued: () => queuedTask({ policy }),
  running: () => runningTask({ policy }),
  command: () => runningTask({ policy, traits: COMMAND_AGENT }),
  certified: () => certifiedTask({ policy }),
  done: () => doneTask({ policy }),
  adopted: () => queuedTask({ policy, adopted: [] }),
}

/** Names what is untrue or stuck. The world itself checks asks and deadlines. */
function faultsOf(world: TaskWorld) {
  const { task } = world
  const open = world.openAsks()
  const waiting = task.messages.filter(({ status }) => status === 'waiting')
  const isClosed = task.session.phase === 'closed'
  const hasClosedReview = world.asks().findLast(({ kind }) => kind === 'review')?.ending?.channel === 'card'
  const awaitsPerson = task.certificate?.verified && !task.accepted && !task.ending && !task.prs.some(isUnmerged)
  const faults = {
    'the label disagrees with the asks': !task.ending && (world.label() === 'needs_you') !== open.length > 0,
    'an open PR has no ask': task.prs.some(
      ({ id, state, merging }) => state === 'open' && !merging && !open.some((ask) => ask.ref === id),
    ),
    'an ended task has a PR to settle': task.ending && task.prs.some(isUnmerged),
    'a certified task has no ask': awaitsPerson && !hasClosedReview && !world.openKinds().includes('review'),
    'an accepted task is not done': task.accepted && !task.ending && !task.revisit && !task.prs.some(isUnmerged),
    'an abandoned task raised an ask': task.ending?.kind === 'abandoned' && open.some(({ version }) => version === 1),
    'a closed session has a turn or a dialog': isClosed && (task.turn.open || task.dialogs.length > 0),
    'a message would wake an ended task': task.ending && waiting.some(({ wakes, send }) => wakes && !send),
    'a message claims to have left': waiting.some(
      ({ send, why }) => (why?.code === 'waits_proof') !== (!!send && send.stage !== 'queued'),
    ),
    'a message is wrong about the session': waiting.some(
      ({ wakes, why }) => wakes && (why?.code === 'waits_session_closed') !== isClosed,
    ),
    'an answer is provisional for ever':
      task.dialogs.length === 0 &&
      !task.prs.some(({ merging }) => merging) &&
      task.asks.some(({ held }) => held === 'provisional'),
  }
  return Object.keys(faults).filter((name) => faults[name as keyof typeof faults])
}

test('no sequence of commands, facts and time breaks a rule, leaves something to settle, or throws a fault', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(moves)), fc.nat(119)), { maxLength: 60, size: 'max' })
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(beginnings)), steps, (beginning, sequence) => {
      const world = beginnings[beginning as keyof typeof beginnings]()
      for (const [name, pick] of sequence) {
        if (name in reports && (world.task.readOnly || world.task.session.run === 0)) continue
        refusalOf(() => moves[name](world, pick))
        expect(faultsOf(world)).toEqual([])
        const settled = [JSON.stringify(world.task), world.deadlineAt]
        world.server(() => undefined)
        expect([JSON.stringify(world.task), world.deadlineAt], 'Settling again changes nothing').toEqual(settled)
      }
      world.pass(30 * DAY)
      expect(world.deadlineAt, 'Left alone, a task comes to rest').toBeNull()
    }),
    { numRuns: Number(process.env.VIGIE_PROPERTY_RUNS ?? 250) },
  )
}, 600_000)
