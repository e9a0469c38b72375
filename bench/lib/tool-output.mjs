import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/lib/project.mjs'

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

/** The same recordings, with one of this repository's source files as each tool's output, as when an agent reads code. */
export function withSourceFiles(recordings) {
  const files = sourceFiles()
  const filled = ({ text }) => ({ text: JSON.stringify(giveOutput(JSON.parse(text), () => files.next().value)) })
  return recordings.map((recording) => ({ ...recording, lines: recording.lines.map(filled) }))
}
