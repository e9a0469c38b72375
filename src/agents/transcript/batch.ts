import type { AgentFact, Dialog, DialogOutcome, Step } from '../../rules/facts.ts'
import type { Header, PendingDialog, Progress } from './progress.ts'
import { claim, noteFirstConversation } from './repeats.ts'

const MAX_PENDING_DIALOGS = 16
/** A number past these is damage. Taken as it is, it could be neither stored nor shown. */
const MAX_TOKENS_A_LINE = 2 ** 32
const LATEST_TIME = Date.UTC(9999, 0)

type FactOf<Type extends AgentFact['type']> = Extract<AgentFact, { type: Type }>

function isTime(at: number | null): at is number {
  return at !== null && at >= 0 && at < LATEST_TIME
}

/** Gathers the facts of one read, as few as keep their meaning, and moves `progress` along. */
export class Batch {
  readonly progress: Progress
  readonly header: Header
  /** Whether commands and created PRs are wanted. Without them, no command or output is decoded. */
  readonly readsActs: boolean
  private facts: AgentFact[] = []
  private lastTurn: FactOf<'turn'> | null = null
  private lastMode: FactOf<'mode'>['mode'] | null = null
  private lastSteps: Step[] | null = null
  private lastWrote: { at: number; position: number } | null = null
  private tokenCount = 0

  constructor(progress: Progress, readsActs: boolean) {
    this.readsActs = readsActs
    this.progress = progress
    this.header = progress.header
  }

  /** The time of the current line. */
  get at(): number {
    return this.progress.at
  }

  /** A line with no time of its own takes that of the line before. */
  dated(at: number | null): void {
    if (!isTime(at)) return
    this.progress.at = at
    this.header.startedAt ??= at
  }

  inConversation(id: string): void {
    if (id === '') return
    if (this.header.conversation === null) noteFirstConversation(this.progress.repeats, id)
    this.header.conversation = id
  }

  /** For a fact that does no harm if it is given again. */
  add(fact: FactOf<'message_arrived' | 'message_in_view' | 'side_file'>): void {
    this.facts.push(fact)
  }

  /** For a fact that must not be given again when a rewritten file is read. */
  addOnce(fact: FactOf<'typed' | 'typing' | 'message_queued' | 'line_skipped' | 'command_ran' | 'pr_created'>): void {
    if (this.isNew(fact.type)) this.facts.push(fact)
  }

  wrote(): void {
    if (!this.isNew('wrote')) return
    this.lastWrote = { at: Math.max(this.at, this.lastWrote?.at ?? 0), position: this.facts.length }
  }

  tokens(count: number): void {
    if (count >= 1 && count < MAX_TOKENS_A_LINE && this.isNew('tokens')) this.tokenCount += Math.floor(count)
  }

  turn(open: boolean): void {
    this.progress.turn = { at: this.at, open }
    if (this.isNew('turn') || !this.progress.rereading) this.addTurn(this.at, open)
  }

  mode(mode: FactOf<'mode'>['mode']): void {
    if (mode !== this.lastMode) this.facts.push({ type: 'mode', mode })
    this.lastMode = mode
  }

  steps(steps: Step[]): void {
    this.lastSteps = steps
    this.progress.hasSteps = steps.length > 0
  }

  subagent(id: string): void {
    const { awaited } = this.progress
    // The id becomes part of a path.
    if (/^[\w-]+$/.test(id) && !awaited.some((other) => other.id === id)) awaited.push({ id, at: this.at })
  }

  failed(message: string, resets: number | null): void {
    const resetsAt = isTime(resets) ? Math.round(resets) : null
    // Output before a failure must not seem to come after it.
    this.placeWrote()
    if (this.isNew('api_failure')) this.facts.push({ type: 'api_failure', at: this.at, message, resetsAt })
    this.turn(false)
  }

  pending(ref: string): PendingDialog | undefined {
    return this.progress.dialogs.find((dialog) => dialog.ref === ref)
  }

  openDialog(dialog: Dialog, answerKeys: string[] = []): void {
    if (dialog.ref === '' || this.pending(dialog.ref)) return
    const { dialogs } = this.progress
    if (dialogs.length === MAX_PENDING_DIALOGS) this.dropDialogs('unknown', (other) => other === dialogs[0])
    const blocking = dialog.kind !== 'question' || dialog.blocking
    this.progress.dialogs.push({ ref: dialog.ref, kind: dialog.kind, blocking, answerKeys })
    this.facts.push({ type: 'dialog_opened', at: this.at, dialog })
  }

  closeDialog(ref: string, outcome: DialogOutcome): void {
    if (ref === '') return
    if (this.pending(ref)) {
      this.progress.dialogs = this.progress.dialogs.filter((dialog) => dialog.ref !== ref)
      // A dialog that was settled long ago must not flash by again.
      if (this.progress.rereading) {
        this.facts = this.facts.filter((fact) => fact.type !== 'dialog_opened' || fact.dialog.ref !== ref)
      }
    }
    this.facts.push({ type: 'dialog_closed', at: this.at, ref, outcome })
  }

  dropDialogs(by: DialogOutcome['by'], which: (dialog: PendingDialog) => boolean = () => true): void {
    for (const { ref } of this.progress.dialogs.filter(which)) {
      this.closeDialog(ref, { verdict: 'dropped', by, answers: [] })
    }
  }

  /** At the end of a rewritten file: says where it stands now, which may be earlier than before. */
  endRereading(): void {
    const { rereading, turn, repeats } = this.progress
    if (!rereading) return
    this.progress.rereading = null
    this.progress.at ||= repeats.given.turn?.at ?? 0
    for (const ref of rereading.refs) {
      if (!this.pending(ref)) this.closeDialog(ref, { verdict: 'dropped', by: 'unknown', answers: [] })
    }
    this.addTurn(turn?.at ?? this.at, turn?.open ?? false)
  }

  finish(): AgentFact[] {
    this.placeWrote()
    if (this.lastSteps) this.facts.push({ type: 'steps', steps: this.lastSteps })
    if (this.tokenCount > 0) this.facts.push({ type: 'tokens', count: this.tokenCount })
    return this.facts
  }

  private isNew(type: AgentFact['type']): boolean {
    return claim(this.progress.repeats, type, this.at)
  }

  /** A run of equal states is one fact with the latest time, which is what a hook's word is weighed against. */
  private addTurn(at: number, open: boolean): void {
    if (this.lastTurn?.open === open) {
      this.lastTurn.at = Math.max(at, this.lastTurn.at)
      return
    }
    this.lastTurn = { type: 'turn', at, open }
    this.facts.push(this.lastTurn)
  }

  private placeWrote(): void {
    if (this.lastWrote) this.facts.splice(this.lastWrote.position, 0, { type: 'wrote', at: this.lastWrote.at })
    this.lastWrote = null
  }
}
