import type { App } from '../../../src/app/app.ts'
import { operations } from '../../../src/app/operations/index.ts'
import { type Operation, perform } from '../../../src/app/operations/operation.ts'
import { spoolFolder } from '../../../src/app/paths.ts'
import type { Launch } from '../../../src/host/tmux/launch-script.ts'
import type { AgentFact, Dialog, DialogOutcome } from '../../../src/rules/facts.ts'
import { handleHook } from '../../../src/server/agent-requests.ts'
import { replayEarlierReports } from '../../../src/server/spool.ts'
import { EXIT_SIGNAL } from '../machine/disk.ts'
import { HOME, type Reply } from '../machine/server.ts'
import { type ShownDialog, type Work, wordsIn } from './work.ts'
import type { World } from './world.ts'

export type Hook = { event: 'news'; facts: AgentFact[] } | { event: 'before a call'; ref: string } | { event: 'pause' }

type Tool = 'milestone' | 'ask' | 'resolve_ask' | 'finish'

const NEVER_ABORTED = new AbortController().signal

function messageIdsIn(words: string): string[] {
  return [...words.matchAll(/\[vigie:([\w-]+)\]/g)].map(([, id = '']) => id)
}

/** One process of a task's agent: its input, its screen, its transcript and its calls to Vigie. */
export class Agent {
  readonly world: World
  readonly work: Work
  readonly pid: number
  phase: 'starting' | 'asks for trust' | 'running' = 'starting'
  isAlive = true
  exitStatus: number | null = null
  isInTurn = false
  shown: ShownDialog | null = null
  /** The dialog on screen takes no answer from outside. */
  isDeaf = false
  /** What it has been given and has not read yet. It dies with the process. */
  readonly input: { words: string; typedAt: number | null }[] = []
  /** Set for a plain command, which has no transcript, hooks or dialogs. Vigie sees only that it writes here. */
  readonly outputFile: string | null
  private wake: () => void = () => undefined
  private readonly token: string

  constructor(world: World, work: Work, { env, outputFile }: Launch) {
    this.world = world
    this.work = work
    this.token = env.VIGIE_TOKEN ?? ''
    this.outputFile = outputFile ?? null
    this.pid = Number(world.newWord(''))
    world.happen(work, work.everStarted ? 'agent: started again' : 'agent: started')
    Object.assign(work, { everStarted: true, isPlain: this.outputFile !== null })
  }

  /** A dead process never gets past a wait. */
  private survive<Result>(waiting: Promise<Result>): Promise<Result> {
    return new Promise((resolve) => waiting.then((result) => this.isAlive && resolve(result)))
  }

  sleep(shortestMs: number, longestMs: number): Promise<void> {
    return this.survive(this.world.time.sleep(this.world.random.duration(shortestMs, longestMs)))
  }

  async until(holds: () => boolean): Promise<void> {
    while (!holds()) await this.survive(new Promise<void>((resolve) => Object.assign(this, { wake: resolve })))
  }

  trust(): void {
    this.phase = 'starting'
    this.wake()
  }

  write(...facts: AgentFact[]): void {
    const { world, work } = this
    work.transcript.push(...facts)
    work.touchedAt = world.time.now
    if (facts.some(({ type }) => type === 'wrote' || type === 'turn')) work.wroteAt = world.time.now
    if (!this.outputFile) world.disk.changed(work.transcriptPath)
    else if (work.wroteAt === world.time.now) world.disk.write(this.outputFile, 'output')
  }

  receive(words: string, typedAt: number | null = null): void {
    this.input.push({ words, typedAt })
    if (typedAt !== null) this.write({ type: 'typing', at: typedAt })
    else if (this.isInTurn) this.write(...messageIdsIn(words).map((id) => ({ type: 'message_queued', id }) as const))
    this.wake()
  }

  /** A plain command reads a line as soon as it is entered. */
  enter(words: string): void {
    this.hear(words)
    this.receive('')
  }

  hear(words: string): void {
    const { world, work } = this
    const ids = messageIdsIn(words)
    const said = wordsIn(words.replace(/\[vigie:[\w-]+\]/g, ''), 'wm')
    world.happen(work, 'agent: read', [...ids, ...said].join(' '))
    if (ids.length > 0) this.write(...ids.map((id) => ({ type: 'message_arrived', id, at: world.time.now }) as const))
    for (const word of [...ids, ...said]) {
      work.heard.set(word, [...(work.heard.get(word) ?? []), world.time.now])
      for (const witness of world.witnesses) witness.heard?.(work, word)
    }
    if (/refused|changes|amendment|failed/i.test(words)) work.hasWorkLeft = true
  }

  readInput(): void {
    for (const { words, typedAt } of this.input.splice(0)) {
      if (typedAt !== null) this.write({ type: 'typed', at: typedAt, text: words })
      else if (words) this.hear(words)
    }
  }

  private callHook(payload: Hook): Promise<Reply<object>> {
    const call = { payload: structuredClone(payload), ticket: null, replayed: false, signal: NEVER_ABORTED }
    return this.world.server.request((app) => handleHook(app, { kind: 'task', id: this.work.id }, call))
  }

  /** A hook that the agent waits for. It fails open. Returns what Vigie gave it to read, if anything. */
  async hook(payload: Hook): Promise<string[] | null> {
    if (this.outputFile || this.world.strikes('hook never', this.work)) return null
    const reply = await this.survive(this.callHook(payload))
    return reply.is === 'ok' ? (reply.result as { output: string[] | null }).output : null
  }

  push(...facts: AgentFact[]): void {
    if (this.outputFile) return
    for (const delayMs of this.world.delaysOf('hook', this.work))
      this.world.time.after(delayMs, () => this.isAlive && this.callHook({ event: 'news', facts }))
  }

  /** One that gets no reply goes to the spool, under the same id, as `vigie report` does. */
  async report(tool: Tool, input: object): Promise<void> {
    const { world, work } = this
    const reportId = world.newWord('report-')
    const declared: Operation = operations[`POST /api/report/${tool}`]
    const send = async (app: App): Promise<unknown> => {
      await replayEarlierReports(app, work.id)
      return perform(app, declared, { caller: { kind: 'task', id: work.id }, input, reportId })
    }
    const reply = world.strikes('report late', work) ? null : await world.during(work, () => world.server.request(send))
    const isUnanswered = reply?.is !== 'ok' && reply?.is !== 'refused'
    if (isUnanswered) world.happen(work, 'agent: spooled a report', tool)
    if (isUnanswered || world.strikes('report twice', work)) {
      const headers = { authorization: `Bearer ${this.token}`, 'x-vigie-report': reportId }
      const request = { path: `/api/report/${tool}`, headers, body: JSON.stringify(input) }
      world.disk.write(`${spoolFolder(HOME)}/${world.time.now}-${reportId}.json`, JSON.stringify(request))
    }
    await this.sleep(20, 200)
  }

  /** As with the real agents, no transcript shows that a permission is being asked for. */
  async showDialog(dialog: Dialog): Promise<void> {
    const { world, work } = this
    this.shown = { dialog, openedAt: world.time.now, ending: null }
    this.isDeaf = world.strikes('dialog ignores its answer', work)
    work.dialogs.set(dialog.ref, this.shown)
    world.happen(work, `agent: showed a ${dialog.kind} dialog`, dialog.ref)
    const opened = { type: 'dialog_opened', at: world.time.now, dialog } as const
    if (dialog.kind !== 'permission') this.write(opened)
    this.push(opened)
    await this.until(() => this.shown === null)
  }

  endDialog(by: 'vigie' | 'terminal', verdict: DialogOutcome['verdict'], answers: string[]): void {
    const { world, work, shown } = this
    if (!shown) return
    shown.ending = verdict === 'dropped' ? verdict : by
    this.shown = null
    world.happen(work, `agent: dialog ended (${shown.ending})`, shown.dialog.ref)
    if (by === 'vigie' && answers.length > 0) this.hear(answers.join(' '))
    // The transcript does not always say whose answer it holds.
    const outcome: DialogOutcome = { verdict, answers, by: world.random.chance(0.3) ? 'unknown' : by }
    this.write({ type: 'dialog_closed', at: world.time.now, ref: shown.dialog.ref, outcome })
    this.wake()
  }

  exit(status: number | null, kind: string): void {
    this.world.happen(this.work, kind)
    if (!this.isAlive) return
    Object.assign(this, { isAlive: false, exitStatus: status })
    if (this.shown) this.shown.ending = 'died'
    for (const question of this.work.questions.values()) question.isUnattended = false
    this.world.disk.changed(EXIT_SIGNAL)
  }

  /** Its last act is a hook that says so. */
  async quit(): Promise<void> {
    const facts: AgentFact[] = [{ type: 'exiting', asked: true }]
    this.exit(0, 'person: quit the agent')
    if (!this.outputFile && !this.world.strikes('hook never', this.work)) await this.callHook({ event: 'news', facts })
  }

  /** Its pane goes with it. */
  vanish(kind: string): void {
    this.exit(null, kind)
    this.work.agent = null
  }
}
