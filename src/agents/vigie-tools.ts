/** How both agents' hooks name the tools of the MCP server `vigie`. */
export const TOOL_PREFIX = 'mcp__vigie__'

/** These speak for the whole task, so a sub-agent may not call them. */
export function isMainAgentsTool(toolName: string): boolean {
  return ['milestone', 'set_steps', 'ask', 'finish'].some((tool) => toolName === TOOL_PREFIX + tool)
}

/** The report that a call stood for, if it is one that its caller may make. */
export function reportIn(toolName: string, bySubagent: boolean): string | null {
  const isReport = toolName.startsWith(TOOL_PREFIX) && !(bySubagent && isMainAgentsTool(toolName))
  return isReport ? toolName.slice(TOOL_PREFIX.length) : null
}
