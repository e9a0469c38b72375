import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SHELL_TOOLS } from '../../guard/shell-tools.ts'
import { exists } from '../../host/files.ts'
import { shellQuote } from '../../host/shell.ts'
import type { Autonomy } from '../../rules/facts.ts'
import type { Task } from '../../rules/tasks/task.ts'
import type { LaunchPlan, OutgoingMessage, SessionLink } from '../adapter.ts'
import { gateHookCommand, hasStandingOrder } from '../gate-hook.ts'
import { marked } from '../marker.ts'
import { protocolFor } from '../protocol.ts'
import { TOOL_PREFIX } from '../vigie-tools.ts'

/** Linux allows one argument 128 KiB. A longer prompt is pasted instead. */
const MAX_ARGUMENT_BYTES = 100 * 1024
const HOOK_TIMEOUT_S = 15
const DIALOG_TIMEOUT_S = 14 * 86_400

export const PERMISSION_MODES: Record<Autonomy, string | null> = {
  default: null,
  edits: 'acceptEdits',
  full: 'bypassPermissions',
}

function hooks(session: SessionLink, protocolFile: string): object {
  const { vigie } = session
  const headers = { Authorization: 'Bearer $VIGIE_TOKEN' }
  // Frequent events go over HTTP, which starts no process. If the server is down they are lost, and the transcript mends it.
  const http = {
    hooks: [
      { type: 'http', url: `${vigie.url}/hook`, headers, allowedEnvVars: ['VIGIE_TOKEN'], timeout: HOOK_TIMEOUT_S },
    ],
  }
  const shells = `(${SHELL_TOOLS.join('|')})$`
  const run = (words: string[], timeout = HOOK_TIMEOUT_S): object => ({
    type: 'command',
    command: words.map(shellQuote).join(' '),
    timeout,
  })
  const spooling = run([...vigie.hookCommand, 'spool'])
  const overHttp = [
    'UserPromptSubmit',
    'PostToolUse',
    'PostToolBatch',
    'SubagentStart',
    'Stop',
    'StopFailure',
    'Interrupt',
    'SessionEnd',
  ]
  return {
    ...Object.fromEntries(overHttp.map((event) => [event, [http]])),
    // An HTTP hook fails open. A process of its own can still deny a guarded command.
    PreToolUse: hasStandingOrder(session.task())
      ? [
          { matcher: `^(?!${shells})`, ...http },
          { matcher: `^${shells}`, hooks: [run(gateHookCommand(session))] },
        ]
      : [http],
    SessionStart: [{ hooks: [run(['cat', protocolFile]), spooling] }],
    // A process of its own can reconnect after a restart of the server; an HTTP hook is never retried.
    PermissionRequest: [{ hooks: [run([...vigie.hookCommand, 'wait'], DIALOG_TIMEOUT_S)] }],
    PostToolUseFailure: [
      { matcher: `${TOOL_PREFIX}.*`, hooks: [run([...vigie.hookCommand, 'spool-report'])] },
      { matcher: `^${shells}`, ...http },
    ],
  }
}

function modeFlags(task: Task): string[] {
  const isPlanning = task.mode.current === 'plan' || (task.plan && task.mode.current === null)
  const mode = isPlanning ? 'plan' : PERMISSION_MODES[task.autonomy]
  const allowsBypass = isPlanning && task.autonomy === 'full' ? ['--allow-dangerously-skip-permissions'] : []
  return mode ? ['--permission-mode', mode, ...allowsBypass] : []
}

/** Everything is given for this launch alone, on top of the person's own settings. */
export async function launch(session: SessionLink, prompt: OutgoingMessage | null): Promise<LaunchPlan> {
  const task = session.task()
  const write = async (name: string, content: object): Promise<string> => {
    await writeFile(join(session.folder, name), JSON.stringify(content, null, 2), { mode: 0o600 })
    return join(session.folder, name)
  }
  const protocol = await write('protocol.json', {
    hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: protocolFor(task) },
  })
  const settings = await write('settings.json', {
    hooks: hooks(session, protocol),
    permissions: { allow: ['mcp__vigie'] },
    crossSessionInbound: 'accept',
    // The person chose full autonomy for this task, in so many words.
    ...(task.autonomy === 'full' ? { skipDangerousModePermissionPrompt: true } : {}),
  })
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code expands it, which keeps the token out of the file
  const headers = { Authorization: 'Bearer ${VIGIE_TOKEN}' }
  const mcp = await write('mcp.json', {
    mcpServers: { vigie: { type: 'http', url: `${session.vigie.url}/mcp`, headers, alwaysLoad: true } },
  })

  // A conversation has no transcript before its first prompt, and cannot be resumed without one.
  const resumed =
    task.conversation && (await exists(task.conversation.transcript)) ? ['--resume', task.conversation.id] : []
  const words = prompt && marked(prompt.id, prompt.text)
  const first = words && Buffer.byteLength(words) <= MAX_ARGUMENT_BYTES ? ['--', words] : []
  const model = task.model ? ['--model', task.model] : []
  return {
    command: [
      ...session.program.command,
      ...resumed,
      '--mcp-config',
      mcp,
      '--settings',
      settings,
      ...model,
      ...modeFlags(task),
      ...first,
    ],
    env: {},
    carriesPrompt: first.length > 0,
  }
}
