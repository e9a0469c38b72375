import type { Place } from './plan.ts'
import type { CommitQueue, OwedPin } from './queue.ts'

const COMMITS_LISTED = 100

/** Each repository that pins this one now owes it a pin, until its own shared files are committed. */
export function owePins(queue: CommitQueue, places: Place[], on: string, commit: string): void {
  for (const { repo } of places.filter(({ pins }) => pins.some((pin) => pin.on === on))) {
    const owed = owedPin(queue, repo, on)
    if (owed) owed.commits = [...owed.commits, commit].slice(-COMMITS_LISTED)
    else queue.owedPins.push({ repo, on, commits: [commit] })
  }
}

function owedPin({ owedPins }: CommitQueue, repo: string, on: string): OwedPin | undefined {
  return owedPins.find((owed) => owed.repo === repo && owed.on === on)
}

export function pinText({ on, commits }: Pick<OwedPin, 'on' | 'commits'>): string {
  const previous = commits.slice(0, -1).map((commit) => `previous: ${commit}`)
  return `${[`repository: ${on}`, `commit: ${commits.at(-1)}`, ...previous].join('\n')}\n`
}

/** Whether a line is of the kind that a wave writes, and so may be written over. */
export function isPinLine(line: string, on: string): boolean {
  return line === `repository: ${on}` || /^(commit|previous): [0-9a-f]{40,64}$/.test(line)
}
