import type { Autonomy } from '../facts.ts'
import { isUnmerged } from '../prs/pr.ts'
import { type Text, text } from '../text/text.ts'
import { hasProcess, isAbandoned, type Task } from './task.ts'

const AUTONOMY_RANK: Record<Autonomy, number> = { default: 0, edits: 1, full: 2 }

function isBelowItsAutonomy({ mode, autonomy }: Task): boolean {
  if (!mode.approvedInTerminal || mode.current === null || mode.current === 'plan') return false
  return AUTONOMY_RANK[mode.current] < AUTONOMY_RANK[autonomy]
}

function forgeNotice({ forgeProblem: why, prs, ending }: Task): Text | null {
  if (!why || ending) return null
  const times = prs.filter((pr) => pr.hosted && isUnmerged(pr)).map(({ checkedAt }) => checkedAt)
  return times.length > 0
    ? text('notice_not_checked', { why, checkedAt: Math.min(...times) })
    : text('notice_forge_unreachable', { why })
}

/** What a person should know about a task, though it asks nothing of them. */
export function noticesOf(task: Task): Text[] {
  const { keptBecause, path } = task.workplace
  const isLive = hasProcess(task)
  const notices = [
    task.readOnly && text('notice_adopted'),
    task.hostSilentSince !== null &&
      text('notice_host_unreachable', { host: task.host, silentAt: task.hostSilentSince }),
    task.transcriptProblem,
    forgeNotice(task),
    isLive && task.session.absentSince !== null && text('notice_absent', { absentAt: task.session.absentSince }),
    isLive && !task.readOnly && isAbandoned(task) && text('notice_still_running'),
    isLive && !task.ending && isBelowItsAutonomy(task) && text('notice_lower_autonomy', { autonomy: task.autonomy }),
    ...(task.strays ?? []).map(({ title }) => text('notice_stray_session', { title })),
    ...task.background.map((command) => text('notice_background', { command })),
    keptBecause && text('notice_worktree_kept', { path, why: keptBecause }),
  ]
  return notices.filter((notice) => !!notice)
}
