import type { Work } from './work.ts'
import type { World } from './world.ts'

function moved(world: World, work: Work, kind: string): void {
  world.disk.write(work.branchLogPath, JSON.stringify(work.branch))
  world.happen(work, kind, work.head)
}

export function commit(world: World, work: Work): void {
  if (!work.branch) return
  work.branch.commits.push(world.newWord('c'))
  work.branch.isDirty = false
  moved(world, work, 'agent: committed')
}

export function mergeBranch(world: World, work: Work, kind: string): void {
  if (!work.branch) return
  work.branch.merged = work.branch.commits.length
  work.triedAt.accept = world.time.now
  moved(world, work, kind)
}
