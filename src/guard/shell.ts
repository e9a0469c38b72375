import { type Assignment, type Command, type For, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash'
import { expandWord, hereDocValue, type Values, wordValue } from './expand.ts'
import { type Folder, folderAfter, pathFrom } from './folders.ts'
import { printedBy } from './printed.ts'
import { unwrap } from './wrappers.ts'

export interface RunCommand {
  words: string[]
  /** Its standard input, when the line spells that out. */
  input: string | null
  /** The simple command that it is, or is wrapped in, as written. */
  text: string
  folder: Folder
}

/** May answer with what the command prints. */
type OnCommand = (command: RunCommand) => string | null

interface Surroundings {
  /** Where the line starts, and then where its `cd`s have led. */
  folder: Folder
  /** Gets each file that output is sent to, where the line says which. */
  onRedirect?: (path: string) => void
}

interface Walk extends Values, Surroundings {
  functions: Map<string, SyntaxNode>
  depth: number
  onCommand: OnCommand
  /** Spent on following calls, loops and inner scripts, which could otherwise go on for ever. */
  budget: { characters: number }
}

const maxDepth = 16
const spareCharacters = 50_000
const leastCost = 20

/** Goes through every command that a line may run, in order. A wrapper is followed by what it wraps. */
export function forEachCommand(
  line: string,
  onCommand: OnCommand,
  surroundings: Surroundings = { folder: null },
): void {
  const walk: Walk = {
    ...surroundings,
    variables: Object.create(null),
    positionals: [],
    printed: new WeakMap(),
    functions: new Map(),
    depth: 0,
    onCommand,
    budget: { characters: 4 * line.length + spareCharacters },
  }
  visitSource(line, walk)
}

function visitSource(source: string, walk: Walk): void {
  try {
    visit(parse(source), walk, null)
  } catch {
    // Nested too deeply for the stack. What was found so far still counts.
  }
}

/** Gives what the node prints, where that is known. */
function visit(node: SyntaxNode, walk: Walk, input: string | null): string | null {
  switch (node.type) {
    case 'Command':
      return visitCommand(node, walk, input)
    case 'Statement':
      return visit(node.command, walk, input)
    case 'Pipeline': {
      const isAlone = node.commands.length === 1
      return node.commands.reduce((piped, command) => visit(command, isAlone ? walk : subshell(walk), piped), input)
    }
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      // The parser reads a substitution again at each level of nesting.
      if (walk.depth >= maxDepth) return null
      const deeper = { ...subshell(walk), depth: walk.depth + 1 }
      const outputs = node.script?.commands.map((statement) => visit(statement, deeper, input)) ?? []
      if (outputs.includes(null)) walk.printed.delete(node)
      else walk.printed.set(node, outputs.join('\n'))
      return null
    }
    case 'Subshell':
      visit(node.body, subshell(walk), input)
      return null
    case 'Redirect':
      visitRedirect(node, walk, input)
      return null
    case 'Function':
      walk.functions.set(node.name.value, node.body)
      return null
    case 'For':
      visitLoop(node, walk)
      return null
    default:
      forEachChild(node, (child) => visit(child, walk, input))
      return null
  }
}

/** What it sets, and where it goes, end with it. */
function subshell(walk: Walk): Walk {
  return { ...walk, variables: Object.create(walk.variables) }
}

function visitRedirect({ operator, target }: Redirect, walk: Walk, input: string | null): void {
  if (!target) return
  visit(target, walk, input)
  const word = wordValue(target, walk)
  const isWritten = operator.includes('>') && !(operator === '>&' && /^(\d+|-)$/.test(word))
  const path = isWritten ? pathFrom(walk.folder, word) : null
  if (path) walk.onRedirect?.(path)
}

function visitLoop(loop: For, walk: Walk): void {
  for (const word of loop.wordlist ?? []) visit(word, walk, null)
  const items = loop.wordlist?.flatMap((word) => expandWord(word, walk)) ?? walk.positionals
  for (const [index, item] of (items.length > 0 ? items : [`$${loop.name.value}`]).entries()) {
    if (index > 0 && !spend(walk, loop.end - loop.pos)) break
    walk.variables[loop.name.value] = item
    visit(loop.body, walk, null)
  }
}

function visitCommand(command: Command, walk: Walk, piped: string | null): string | null {
  // Substitutions run first.
  forEachChild(command, (child) => visit(child, walk, null))
  const assignments = command.prefix.filter((item) => item.type === 'Assignment')
  const written = command.name ? [command.name, ...command.args] : []
  const words = written.flatMap((item) => (item.type === 'Word' ? expandWord(item, walk) : [item.text]))
  const before = Object.fromEntries(assignments.map(({ name }) => [name, walk.variables[name]]))
  for (const item of [...assignments, ...written]) if (item.type === 'Assignment') assign(item, walk)
  if (words.length === 0) return null

  const input = redirectedInput(command, walk) ?? piped
  // `"$@"` would tell a person nothing.
  const shown = /^"?\$/.test(command.name?.text ?? '') ? words : written.map((item) => item.text)
  const text = [...assignments.map((item) => item.text), ...shown].join(' ')
  const printed = visitCall({ words, input, text, folder: walk.folder }, walk)
  // In `A=1 make`, A is set for that command alone.
  Object.assign(walk.variables, before)
  return printed
}

function assign(assignment: Assignment, walk: Walk): void {
  const { name, value, append } = assignment
  if (value.type !== 'Word') return
  walk.variables[name] = (append ? (walk.variables[name] ?? `$${name}`) : '') + wordValue(value, walk)
}

function visitCall(command: RunCommand, walk: Walk): string | null {
  const { words, input, folder } = command
  const body = walk.functions.get(words[0] ?? '')
  if (body && walk.depth < maxDepth && spend(walk, body.end - body.pos + words.length)) {
    return visit(body, { ...walk, positionals: words.slice(1), depth: walk.depth + 1 }, input)
  }
  if (words[0] === 'shift') walk.positionals = walk.positionals.slice(Number(words[1] ?? 1))
  if (words[0] === 'set' && words[1] === '--') walk.positionals = words.slice(2)
  walk.folder = folderAfter(words, folder)
  return visitWords(command, walk) ?? printedBy(words, input)
}

function visitWords(command: RunCommand, walk: Walk): string | null {
  const printed = walk.onCommand(command)
  if (walk.depth >= maxDepth) return printed
  const deeper = { ...walk, depth: walk.depth + 1 }
  for (const inner of unwrap(command.words, command.input)) {
    if ('words' in inner) visitWords({ ...command, words: inner.words }, deeper)
    else if (spend(walk, inner.script.length)) {
      const shell = command.words[0] === 'eval' ? deeper : subshell(deeper)
      visitSource(inner.script, { ...shell, positionals: inner.positionals ?? walk.positionals })
    }
  }
  return printed
}

function redirectedInput(command: Command, walk: Walk): string | null {
  const last = command.redirects.findLast((redirect) => redirect.type !== 'Redirect')
  if (!last) return null
  return last.type === 'HereDoc' ? hereDocValue(last, walk) : last.target ? wordValue(last.target, walk) : null
}

function spend({ budget }: Walk, characters: number): boolean {
  budget.characters -= Math.max(characters, leastCost)
  return budget.characters >= 0
}
