/** They describe the terminal or the agent session that Vigie was started from, and would mislead its own agents. */
const NOT_INHERITED =
  /^(VIGIE_(URL|DATABASE_URL|TOKEN|SPOOL|TASK|PROMPT|RESUMED)|TMUX(_PANE)?|TERM|COLUMNS|LINES|(OLD)?PWD|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|MESSAGING_\w+|SSE_PORT)|CODEX_(THREAD_ID|SESSION_ID|SANDBOX\w*))$/

export function inheritedEnv(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined || NOT_INHERITED.test(name) ? [] : [[name, value]],
    ),
  )
}
