import { cliCall } from '../guard/api-calls.ts'
import { hasOption, readArguments } from '../guard/arguments.ts'
import { programName } from '../guard/program-name.ts'
import { forEachCommand, type RunCommand } from '../guard/shell.ts'

const PR_URL = 'https?://[^\\s"/]+/[\\w.-]+/[\\w.-]+/pull/\\d+'
/** Alone on its line, or as a JSON field. One within a title or a description is only a mention. */
const PRINTED_URL = new RegExp(`^"?(${PR_URL})"?\\r?$|(?<!\\\\)"(?:html_)?url":\\s*"(${PR_URL})"`, 'gm')
const EXISTS_ALREADY = /already exists:\s+\S+/g
const CREATING_TOOL = /(?:^|_)create_pull_request$/
const VALUE_OPTIONS = '-R --repo -t --title -b --body'

function printedUrls(output: string): string[] {
  const matches = output.replace(EXISTS_ALREADY, '').matchAll(PRINTED_URL)
  return [...new Set([...matches].map(([, alone, field]) => alone ?? field ?? ''))]
}

/** What a command does with PRs, if it may print their URLs. */
function roleOf({ words: [program = '', ...args], input }: RunCommand): 'creates' | 'reads' | null {
  if (programName(program) !== 'gh') return null
  const api = cliCall(args, input)
  if (api) {
    const isToPulls = api.urls.some((url) => /(?:^|\/)repos\/.+\/pulls\/?$/.test(url))
    return isToPulls && api.method.toUpperCase() === 'POST' ? 'creates' : 'reads'
  }
  const parsed = readArguments(args, VALUE_OPTIONS)
  const [subject, verb = ''] = parsed.operands
  if (subject !== 'pr') return subject === 'search' ? 'reads' : null
  return ['create', 'new'].includes(verb) && !hasOption(parsed, '--dry-run --help -h') ? 'creates' : 'reads'
}

/** A cheap test, so that the output of other commands need not be decoded. */
export function mayCreatePr(line: string): boolean {
  return /\bgh\b/.test(line) && /\b(?:create|new|pulls)\b/.test(line)
}

/** The PRs that a successful line created. Where it also reads some, the order tells them apart, or nothing does. */
export function prsCreatedByCommand(line: string, output: string): string[] {
  const roles: ('creates' | 'reads')[] = []
  forEachCommand(line, (command) => {
    const role = roleOf(command)
    if (role) roles.push(role)
    return null
  })
  const count = roles.filter((role) => role === 'creates').length - (output.match(EXISTS_ALREADY)?.length ?? 0)
  if (count <= 0) return []
  const urls = printedUrls(output)
  if (!roles.slice(-count).includes('reads')) return urls.slice(-count)
  if (!roles.slice(0, count).includes('reads')) return urls.slice(0, count)
  return urls.length === count ? urls : []
}

/** An MCP tool's name, with or without its server's. */
export function isPrCreatingTool(name: string): boolean {
  return CREATING_TOOL.test(name)
}

export function prsCreatedByTool(output: string): string[] {
  return printedUrls(output).slice(0, 1)
}
