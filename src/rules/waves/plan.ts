import { Refusal } from '../refusal.ts'
import type { CommitQueue, Ticket } from './queue.ts'

/** A shared checkout, and what its `.vigie.yaml` says of waves. */
export interface Place {
  repo: string
  root: string
  base: string | null
  check: string | null
  validate: boolean
  ledger: string | null
  sharedFiles: string[]
  pins: { on: string; file: string }[]
  changePrefix: string
}

export interface PlannedStep {
  kind: 'ticket' | 'pin' | 'shared'
  /** The ticket's id; for a pin, the repository that it pins. */
  id: string
  repo: string
}

/** The files that no task's ticket may list. */
export function reservedFiles({ sharedFiles, pins, ledger }: Pick<Place, 'sharedFiles' | 'pins' | 'ledger'>): string[] {
  return [...sharedFiles, ...pins.map(({ file }) => file), ...(ledger ? [ledger] : [])]
}

/** Each repository comes after those that it pins. */
export function inPinOrder<P extends Place>(places: P[]): P[] {
  const ordered = new Set<P>()
  function visit(place: P, trail: P[]): void {
    if (trail.includes(place))
      throw new Refusal('conflict', 'pins_in_circle', { repos: [...trail, place].map(({ repo }) => repo).join(' → ') })
    for (const pinned of places.filter(({ repo }) => place.pins.some(({ on }) => on === repo)))
      visit(pinned, [...trail, place])
    ordered.add(place)
  }
  for (const place of places) visit(place, [])
  return [...ordered]
}

/** The first of those that are due. One that the fixed order would put before its dependency waits for the next wave. */
export function chooseTickets(due: Ticket[], ordered: Place[], size: number): Ticket[] {
  const rank = ({ repo }: Ticket): number => ordered.findIndex((place) => place.repo === repo)
  const chosen: Ticket[] = []
  for (const ticket of due) {
    if (chosen.length === size) break
    if (chosen.some((other) => ticket.dependsOn.includes(other.id) && rank(other) > rank(ticket))) break
    chosen.push(ticket)
  }
  return chosen
}

/** For each repository that has anything to commit: its pins, its tickets, then its shared files. */
export function planSteps(queue: CommitQueue, ordered: Place[], tickets: Ticket[], waveId: string): PlannedStep[] {
  const steps: PlannedStep[] = []
  for (const { repo, pins, sharedFiles } of ordered) {
    const isDue = (on: string): boolean =>
      steps.some((step) => step.repo === on) || queue.owedPins.some((owed) => owed.repo === repo && owed.on === on)
    const own = [
      ...pins.filter(({ on }) => isDue(on)).map(({ on }): PlannedStep => ({ kind: 'pin', id: on, repo })),
      ...tickets.filter((one) => one.repo === repo).map(({ id }): PlannedStep => ({ kind: 'ticket', id, repo })),
    ]
    const isInWave = own.length > 0 || queue.entries.some((entry) => entry.repo === repo)
    steps.push(...own)
    if (isInWave && sharedFiles.length + pins.length > 0) steps.push({ kind: 'shared', id: `${waveId}-SHARED`, repo })
  }
  return steps
}
