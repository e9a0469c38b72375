import { randomUUID } from 'node:crypto'
import { type PatrolCase, patrolBriefing } from '../../../manager/briefing/patrol.ts'
import { SERVER } from '../../../rules/actor.ts'
import { openEvents, turnEnded } from '../../../rules/following/events.ts'
import {
  isWorthATurn,
  type Look,
  lookAt,
  PATROL_ID,
  type Patrol,
  patrolEnded,
} from '../../../rules/following/patrol.ts'
import { changesSince, currentRevision, taskIdsLabelled } from '../../../store/task-queries.ts'
import { loadTask } from '../../../store/tasks.ts'
import type { App } from '../../app.ts'
import { decide } from '../../decide.ts'
import { applyToTask, taskIn } from '../../transaction.ts'
import { readUnit } from '../../units/changes.ts'
import { runTurn } from '../run-turn.ts'
import { applyToPatrol, patrolKind } from './patrol-unit.ts'
import { personsWordsOn } from './persons-words.ts'
import { screenOf } from './screen.ts'
import { sharedAsksSection } from './shared-asks.ts'

type Finding = Pick<PatrolCase, 'task' | 'events' | 'look'>

interface Survey extends Pick<Patrol, 'looks' | 'revision' | 'answers'> {
  findings: Finding[]
}

/** Reads the unfinished tasks, and those that have ended since the last patrol. `looks` is as it will be once shown. */
async function survey(app: App, unit: Patrol): Promise<Survey> {
  const { db } = app.store
  const now = app.clock.now()
  const revision = await currentRevision(db)
  const changed = (await changesSince(db, unit.revision)).flatMap(({ taskId }) => taskId ?? [])
  const looks: Record<string, Look> = {}
  const found: Finding[] = []
  for (const id of new Set([...(await taskIdsLabelled(db, ['needs_you', 'working', 'idle'])), ...changed])) {
    const task = await loadTask(db, id)
    if (task?.id !== id) continue
    const look = lookAt(task, unit.looks[id], now, app.policy)
    if (look) looks[id] = look
    const open = openEvents(task, now, app.policy)
    // With a fresh event, the task's own turn is about to take them all.
    const events = open.every(({ late }) => late) ? open : []
    const isWorthIt = look !== null && isWorthATurn(look, now, app.policy)
    if (isWorthIt || events.length > 0) found.push({ task, events, look: isWorthIt ? look : null })
  }
  // The rest wait for the next patrol.
  const findings = found.slice(0, app.settings.manager.patrolTasks)
  for (const { task, look } of findings) if (look) looks[task.id] = { ...look, shown: true }
  return { findings, looks, answers: unit.answers, revision: found.length > findings.length ? unit.revision : revision }
}

function hasNews({ findings, answers }: Survey): boolean {
  return findings.length > 0 || answers.length > 0
}

async function briefingOn(app: App, { findings, answers }: Survey): Promise<string> {
  const cases: PatrolCase[] = []
  for (const finding of findings) {
    const written = (await personsWordsOn(app, finding.task)).filter(({ where }) => where !== 'chat')
    cases.push({ ...finding, written, screen: finding.look && (await screenOf(app, finding.task)) })
  }
  const sharedAsks = await sharedAsksSection(app, null)
  return patrolBriefing({ now: app.clock.now(), policy: app.policy, cases, answers, sharedAsks })
}

/** One look at every unfinished task, which is also the summary of what the manager missed. With no news it calls no model. */
export async function patrol(app: App): Promise<void> {
  const unit = await readUnit(app.store.db, patrolKind, PATROL_ID)
  if (unit.called === unit.made || app.policy.manager !== 'on') return
  let surveyed = await survey(app, unit)
  let hasFailed = false
  if (hasNews(surveyed)) {
    const { result } = await runTurn(app, {
      turn: { id: randomUUID(), lane: 'patrol', occasion: `patrol-${unit.made}` },
      async prompt() {
        surveyed = await survey(app, unit)
        return hasNews(surveyed) ? briefingOn(app, surveyed) : null
      },
    })
    // It stays due, and is made when the manager is on again.
    if (app.closing.aborted || app.policy.manager !== 'on') return
    hasFailed = result !== 'done' && hasNews(surveyed)
  }
  const { findings, ...seen } = surveyed
  await decide(app, async (transaction) => {
    for (const { task, events } of hasFailed ? [] : findings) {
      await applyToTask(transaction, await taskIn(transaction, task.id), SERVER, (change) =>
        turnEnded(change, events, true),
      )
    }
    await applyToPatrol(transaction, (change) =>
      patrolEnded(change, { called: unit.called, seen: hasFailed ? null : seen }),
    )
  })
}
