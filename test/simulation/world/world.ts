import type { Launch } from '../../../src/host/tmux/launch-script.ts'
import type { Run } from '../../../src/manager/runner.ts'
import { Database } from '../machine/database.ts'
import { Disk } from '../machine/disk.ts'
import { Server } from '../machine/server.ts'
import { Agent } from './agent.ts'
import { live } from './agent-turns.ts'
import { type Climate, drawClimate, type Fault } from './climate.ts'
import { managerTurn } from './manager.ts'
import { meddle } from './people.ts'
import { Random } from './random.ts'
import { Timeline } from './timeline.ts'
import { Trace } from './trace.ts'
import { Work, wordsIn } from './work.ts'

export interface Violation {
  checker: string
  task: string
  problem: string
}

/** What the world tells the checkers, as it happens. */
export interface Witness {
  heard?(work: Work, word: string): void
  amended?(work: Work): void
  /** Something of the manager's has left for the agent, or one of its tools has let it act. */
  managerActed?(work: Work, what: string): void
}

export class World {
  readonly time = new Timeline()
  readonly trace = new Trace(this.time)
  readonly random: Random
  readonly climate: Climate
  readonly disk = new Disk(this)
  readonly database = new Database(this)
  readonly server = new Server(this)
  readonly works = new Map<string, Work>()
  readonly witnesses: Witness[] = []
  /** The asks on which a person has tried each act. */
  readonly clicked = { answer: new Set<string>(), close: new Set<string>(), reopen: new Set<string>() }
  /** Faults happen, and agents find new work, only while this holds. */
  isStormy = false
  isOver = false
  violation: Violation | null = null
  private wordCount = 0

  constructor(seed: number) {
    this.random = new Random(seed)
    this.climate = drawClimate(this.random)
  }

  work(id: string): Work {
    const work = this.works.get(id) ?? new Work(id)
    this.works.set(id, work)
    return work
  }

  startAgent(work: Work, launch: Launch): void {
    work.agent = new Agent(this, work, launch)
    void live(work.agent, launch)
  }

  runManager(run: Run): Promise<string | null> {
    return managerTurn(this, run)
  }

  /** Called when the server is in the middle of something on this task. */
  meddle(work: Work): void {
    meddle(this, work)
  }

  /** These words have just left for the agent. */
  witnessManager(work: Work, words: string): void {
    for (const word of wordsIn(words, 'm')) for (const witness of this.witnesses) witness.managerActed?.(work, word)
  }

  newWord(letter: string): string {
    return `${letter}${++this.wordCount}`
  }

  happen(work: Work, kind: string, detail = ''): void {
    work.touchedAt = this.time.now
    this.trace.note(kind, work.id, detail)
  }

  async during<Result>(work: Work, act: () => Promise<Result>): Promise<Result> {
    work.busy += 1
    try {
      return await act()
    } finally {
      work.busy -= 1
      work.touchedAt = this.time.now
    }
  }

  strikes(fault: Fault, work?: Work): boolean {
    if (!this.isStormy || !this.random.chance(this.climate.faults[fault])) return false
    this.trace.note(`fault: ${fault}`, work?.id)
    return true
  }

  /** When news arrives: at once, late, twice or never. */
  delaysOf(news: 'hook' | 'file change', work?: Work): number[] {
    if (this.strikes(`${news} never`, work)) return []
    const late = (): number => this.random.duration(200, LATEST_NEWS_MS)
    if (this.strikes(`${news} late`, work)) return [late()]
    const soon = this.random.between(1, 20)
    return this.strikes(`${news} twice`, work) ? [soon, late()] : [soon]
  }

  async shutDown(): Promise<void> {
    Object.assign(this, { isStormy: false, isOver: true })
    const end = this.time.now + 500
    this.server.kill()
    await this.time.runUntil(() => this.time.now > end)
    await new Promise((resolve) => setImmediate(resolve))
    this.database.close()
  }

  fail(checker: string, task: string, problem: string): void {
    if (this.violation || this.isOver) return
    this.violation = { checker, task, problem }
    this.trace.note('VIOLATION', task, problem)
  }
}

export const LATEST_NEWS_MS = 45_000
