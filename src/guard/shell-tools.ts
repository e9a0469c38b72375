/** The tools whose input's `command` is a shell line, as the agents' hooks name them. */
export const SHELL_TOOLS = ['Bash', 'Monitor']
