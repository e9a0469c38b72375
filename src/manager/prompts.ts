import chat from './prompts/chat.md?raw'
import common from './prompts/common.md?raw'
import goal from './prompts/goal.md?raw'
import patrol from './prompts/patrol.md?raw'
import task from './prompts/task.md?raw'

const BY_LANE = { chat, task, goal, patrol }

/** It is the same for every turn of a lane, so that the provider can cache it. */
export function systemPromptFor(lane: keyof typeof BY_LANE, tools: string[]): string {
  const closing = `This is a ${lane} turn. Its tools, on the MCP server \`vigie\`: ${tools.join(', ')}.`
  return [common, BY_LANE[lane], closing].map((part) => part.trim()).join('\n\n')
}
