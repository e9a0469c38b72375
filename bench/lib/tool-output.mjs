import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/lib/project.mjs'

/** The files here are short. Together, these are as long as a usual source file. */
const FILES_IN_OUTPUT = 4

function* sourceFiles() {
  const paths = readdirSync(join(root, 'src'), { recursive: true }).filter((path) => path.endsWith('.ts'))
  for (;;) for (const path of paths.sort()) yield readFileSync(join(root, 'src', path), 'utf8')
}

/** Each agent writes an output twice: once for the model, and once for its own screen. */
function giveOutput(line, nextOutput) {
  const { message, toolUseResult, payload } = line
  const result = message?.content?.[0]
  if (result?.type === 'tool_result' && !result.is_error) {
    result.content = nextOutput()
    line.toolUseResult = { ...toolUseResult, stdout: result.content }
  }
  if (payload?.item?.type === 'CommandExecution') payload.item.aggregated_output = nextOutput()
  if (payload?.type === 'custom_tool_call_output') payload.output = nextOutput()
  return line
}

/** The same recordings, with some of this repository's source as each tool's output, as when an agent reads code. */
export function withSourceFiles(recordings) {
  const files = sourceFiles()
  const nextOutput = () => Array.from({ length: FILES_IN_OUTPUT }, () => files.next().value).join('')
  const filled = ({ text }) => ({ text: JSON.stringify(giveOutput(JSON.parse(text), nextOutput)) })
  return recordings.map((recording) => ({ ...recording, lines: recording.lines.map(filled) }))
}
