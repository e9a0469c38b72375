import type { Place } from './plan.ts'
import type { CommitQueue } from './queue.ts'

/** The repository, with those that pins or tickets' dependencies tie to it, however indirectly. */
function tiedTo({ tickets }: CommitQueue, places: Place[], repo: string): Set<string> {
  const repoOf = new Map(tickets.map((ticket) => [ticket.id, ticket.repo]))
  const ties = [
    ...places.map((place) => [place.repo, ...place.pins.map(({ on }) => on)]),
    ...tickets.map((ticket) => [ticket.repo, ...ticket.dependsOn.flatMap((id) => repoOf.get(id) ?? [])]),
  ]
  const tied = new Set([repo])
  for (const known of tied) for (const other of ties.filter((tie) => tie.includes(known)).flat()) tied.add(other)
  return tied
}

/**
 * A refusal stops the whole wave, so the next one takes last the repositories where that may happen again. Gives each
 * repository's turn: 0 if nothing ties it to a stop, and the highest for the latest stop. Tied ones share a turn.
 */
export function turnsAfterStops(queue: CommitQueue, places: Place[]): (repo: string) => number {
  const groups = (queue.stopped?.repos ?? []).map((repo) => tiedTo(queue, places, repo))
  return (repo) => groups.findLastIndex((group) => group.has(repo)) + 1
}
