import type { Batch } from './batch.ts'
import type { Json } from './json.ts'

/** How one agent writes its transcripts. `Memory` is what it carries from line to line: small, and plain JSON. */
export interface TranscriptFormat<Memory = unknown> {
  /** Whether this line could only come from this agent. */
  recognises(line: Json): boolean
  newMemory(): Memory
  /** Tells the batch what the line shows. It may change `memory`, and must take any line without throwing. */
  read(line: Json, batch: Batch, memory: Memory): void
  /** The transcript of a sub-agent that a line named, if it exists yet. */
  findSubagent(mainPath: string, id: string): Promise<string | null>
}
