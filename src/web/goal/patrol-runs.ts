/** Patrol entries that follow one another make one run; any other entry is a run of its own. */
export function runsOf<Entry extends { patrol: boolean }>(entries: Entry[]): [Entry, ...Entry[]][] {
  const runs: [Entry, ...Entry[]][] = []
  for (const entry of entries) {
    const last = runs.at(-1)
    if (entry.patrol && last?.[0].patrol) last.push(entry)
    else runs.push([entry])
  }
  return runs
}
