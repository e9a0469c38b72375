import type { Batch } from './batch.ts'
import type { Json } from './json.ts'

/** How one agent writes its transcripts. `Memory` is what it carries from line to line: small, and plain JSON. */
export interface TranscriptFormat<Memory = unknown> {
  /** Whether this line could only come from this agent. */
  recognises(line: Json): boolean
  /**
   * A short cut: the usual first bytes of lines on which `read` does nothing. It is sticky and spells out everything
   * from the opening brace on, so no string can imitate it, and a line laid out otherwise merely takes the long way.
   */
  bookkeeping: RegExp
  newMemory(): Memory
  /** Tells the batch what the line shows. It may change `memory`, and must take any line without throwing. */
  read(line: Json, batch: Batch, memory: Memory): void
  /** The transcript of a sub-agent that a line named, if it exists yet. */
  findSubagent(mainPath: string, id: string): Promise<string | null>
}
