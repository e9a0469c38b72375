import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { amendmentWords, standingAmendments } from '../../rules/amendments/amendments.ts'
import { startingPoint } from '../../rules/amendments/checkpoints.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { AgentAdapter, OutgoingMessage, SessionLink } from '../adapter.ts'
import { submit } from '../paste.ts'
import { commandProtocolFor } from '../protocol.ts'
import { outputFile, takesBracketedPaste, trimOutput } from './output.ts'
import { readPromptLine } from './prompt-line.ts'

/** Linux allows one variable 128 KiB. */
const MAX_PROMPT_BYTES = 120 * 1024
/** Some programs take an Enter that comes right behind a paste for part of it. */
const BEFORE_ENTER_MS = 200
/** A terminal in line mode silently drops what goes past this on one line. */
const LINE_BYTES = process.platform === 'darwin' ? 1000 : 4000

function foldLine(line: string): string[] {
  const lines = ['']
  let bytes = 0
  for (const character of line) {
    bytes += Buffer.byteLength(character)
    if (bytes > LINE_BYTES) {
      lines.push('')
      bytes = Buffer.byteLength(character)
    }
    lines[lines.length - 1] += character
  }
  return lines
}

function keptAsText(line: string): string {
  return /^\s*[!/]/.test(line) ? `Message: ${line}` : line
}

/** Without brackets each line reaches the program on its own, and any of them could pass for a command. */
function pasteable(words: string, isBracketed: boolean): string {
  return isBracketed
    ? keptAsText(words)
    : words
        .trimEnd()
        .split(/\r\n?|\n/)
        .flatMap(foldLine)
        .map(keptAsText)
        .join('\n')
}

async function hindrance({ terminal }: SessionLink): Promise<Text | null> {
  const pane = await terminal.pane()
  if (!pane || pane.dead) return text('waits_agent_unreachable')
  if (pane.inCopyMode) return text('waits_copy_mode')
  const line = (await terminal.screen()).split('\n')[pane.cursorY] ?? ''
  const shown = readPromptLine(line, pane.cursorX)
  return shown === 'free' ? null : text(shown === 'draft' ? 'waits_line_in_use' : 'waits_dialog')
}

/** The program starts afresh each time, so it gets every amendment that stands, and where it last stopped. */
async function instructions(session: SessionLink): Promise<string> {
  const task = session.task()
  const unapplied = standingAmendments(task)
    .filter(({ status }) => status !== 'applied')
    .map(amendmentWords)
  const rest = [...startingPoint(task), ...unapplied].map(inWords)
  const whole = [task.prompt, ...rest].join('\n\n')
  if (Buffer.byteLength(whole) <= MAX_PROMPT_BYTES) return whole
  const path = join(session.folder, 'instructions.md')
  await writeFile(path, rest.join('\n\n'), { mode: 0o600 })
  return `${task.prompt}\n\n${inWords(text('tell_rest_in_file', { path }))}`
}

/** Adds messages, in order, for as long as they fit. The others are pasted. */
function withMessages(start: string, messages: OutgoingMessage[]): { words: string; carriedIds: string[] } {
  let words = start
  const carriedIds: string[] = []
  for (const message of messages) {
    const longer = `${words}\n\n${message.text}`
    if (Buffer.byteLength(longer) > MAX_PROMPT_BYTES) break
    words = longer
    carriedIds.push(message.id)
  }
  return { words, carriedIds }
}

/** Any program: it gets its prompt in a variable, reports with `vigie report`, and is read by its output alone. */
export const commandAdapter: AgentAdapter = {
  traits: {
    transcript: false,
    plan: false,
    autonomy: false,
    model: false,
    dialogs: false,
    gate: false,
    subagents: false,
    resume: false,
  },
  maxPromptBytes: MAX_PROMPT_BYTES,

  async launch(session, prompt, unheard) {
    await writeFile(outputFile(session), '', { mode: 0o600 })
    const { words, carriedIds } = withMessages(await instructions(session), unheard)
    const protocol = commandProtocolFor(session.task())
    const env = { VIGIE_PROMPT: words, VIGIE_PROTOCOL: protocol, ...(prompt ? {} : { VIGIE_RESUMED: '1' }) }
    return { command: session.program.command, env, carriesPrompt: true, carriedIds, outputFile: outputFile(session) }
  },

  async probe(session) {
    await trimOutput(session)
    return { facts: [], pid: null, watch: [] }
  },

  hindrance,

  async send(session, message) {
    const words = pasteable(message.text, await takesBracketedPaste(session))
    const why = await hindrance(session)
    if (why) return { result: 'held', why }
    return submit(session, words, BEFORE_ENTER_MS)
  },
}
