import { createHash } from 'node:crypto'
import type { Timeline } from './timeline.ts'

const EVENTS_KEPT = 5000

/** All that happened in a run: counted by kind, hashed whole, and its end kept to be read. */
export class Trace {
  readonly counts: Record<string, number> = {}
  private readonly hash = createHash('sha1')
  private events: { at: number; kind: string; task: string; detail: string }[] = []
  private readonly time: Timeline

  constructor(time: Timeline) {
    this.time = time
  }

  count(kind: string): void {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1
  }

  note(kind: string, task = '', detail = ''): void {
    this.count(kind)
    this.absorb(`${this.time.now} ${kind} ${task} ${detail}`)
    if (this.events.push({ at: this.time.now, kind, task, detail }) > 2 * EVENTS_KEPT)
      this.events = this.events.slice(-EVENTS_KEPT)
  }

  absorb(data: string): void {
    this.hash.update(data)
  }

  digest(): string {
    return this.hash.copy().digest('hex')
  }

  /** With a task, other tasks' events are left out. */
  last(count: number, only: string): string[] {
    return this.events
      .filter(({ task }) => !only || !task || task === only)
      .slice(-count)
      .map(({ at, kind, task, detail }) => [new Date(at).toISOString(), task, kind, detail].filter(Boolean).join('  '))
  }
}
