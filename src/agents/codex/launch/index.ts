import { writeFile } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { canonicalPath, exists } from '../../../host/files.ts'
import { askGit, lines } from '../../../host/git.ts'
import { shellQuote } from '../../../host/shell.ts'
import type { Autonomy } from '../../../rules/facts.ts'
import type { Workplace } from '../../../rules/tasks/task.ts'
import type { LaunchPlan, SessionLink } from '../../adapter.ts'
import { gateHookCommand } from '../../gate-hook.ts'
import { protocolFor } from '../../protocol.ts'
import { socketOf } from '../live/rpc.ts'
import { asFlags, type Overrides } from './overrides.ts'
import { type OwnSettings, readOwnSettings } from './own-settings.ts'
import { paneCommand } from './pane.ts'

const HOOK_TIMEOUT_S = 15

const POLICIES: Record<Autonomy, Overrides> = {
  default: {},
  edits: { sandbox_mode: 'workspace-write', approval_policy: 'on-request' },
  full: { sandbox_mode: 'danger-full-access', approval_policy: 'never' },
}

async function hookCommands(session: SessionLink): Promise<{ protocol: string; gate: string }> {
  const file = join(session.folder, 'protocol.json')
  const hookSpecificOutput = { hookEventName: 'SessionStart', additionalContext: protocolFor(session.task()) }
  await writeFile(file, JSON.stringify({ hookSpecificOutput }), { mode: 0o600 })
  return {
    protocol: `cat ${shellQuote(file)}`,
    gate: gateHookCommand(session).map(shellQuote).join(' '),
  }
}

/** Only Vigie's own hooks are vouched for. Where the person has turned hooks off, the protocol goes another way. */
function hookTrust(session: SessionLink, { config, hooks }: OwnSettings, commands: string[]): Overrides {
  const own = hooks.filter(({ source, command }) => source === 'sessionFlags' && commands.includes(command ?? ''))
  if (own.length > 0)
    return {
      'hooks.state': Object.fromEntries(own.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }])),
    }
  return { developer_instructions: [config.developer_instructions, protocolFor(session.task())].join('\n\n').trim() }
}

/** A linked worktree's commits are written in its repository, which the sandbox would leave read-only. */
async function gitFolders({ path, root }: Workplace): Promise<string[]> {
  if (!root) return []
  const folders = lines(await askGit(path, ['rev-parse', '--path-format=absolute', '--git-common-dir', '--git-dir']))
  return folders[0] === folders[1] ? [] : folders
}

async function reachOfCommands(session: SessionLink, { config }: OwnSettings): Promise<Overrides> {
  const { vigie, program } = session
  const ownPath = config.shell_environment_policy?.set?.PATH ?? program.env.PATH
  return {
    // The sandbox has no network, so `vigie report` gets through by the spool.
    'sandbox_workspace_write.writable_roots': [
      ...(config.sandbox_workspace_write?.writable_roots ?? []),
      ...(await gitFolders(session.task().workplace)),
      vigie.spool,
    ],
    // Commands run in a login shell, which may drop the PATH that it inherits.
    'shell_environment_policy.set.PATH': [dirname(vigie.hookCommand[0] ?? ''), ownPath].filter(Boolean).join(delimiter),
  }
}

async function isTrustDecided({ path, root }: Workplace, { config }: OwnSettings): Promise<boolean> {
  const folders = [path, root ?? path]
  const spellings = [...folders, ...(await Promise.all(folders.map(canonicalPath)))]
  return spellings.some((folder) => config.projects?.[folder]?.trust_level)
}

/** Everything is given for this launch alone, on top of the person's own settings. The prompt follows as a message. */
export async function launch(session: SessionLink): Promise<LaunchPlan> {
  const { autonomy, model, conversation, workplace } = session.task()
  const commands = await hookCommands(session)
  const running = (command: string, more: Overrides = {}): Overrides => ({
    hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_S, ...more }],
  })
  const hooks = {
    'hooks.SessionStart': [running(commands.protocol)],
    // Codex would cut a long amendment short.
    'hooks.PreToolUse': [running(commands.gate, { additionalContextLimit: 0 })],
    'hooks.PreModelRequest': [running(commands.gate)],
  }
  const own = await readOwnSettings(session, hooks)

  // An attached terminal asks about trust only for a folder named with -C, and then ignores the repository's.
  // It also keeps the read-only default that it started with, where Codex alone would move on to this one.
  const asksTrust = !(await isTrustDecided(workplace, own))
  const onceTrusted = asksTrust && !own.config.sandbox_mode && !own.config.default_permissions
  const policies = { ...(onceTrusted ? { sandbox_mode: 'workspace-write' } : {}), ...POLICIES[autonomy] }
  const chosenModel: Overrides = model ? { model } : {}
  const forServer = {
    ...policies,
    ...chosenModel,
    ...hooks,
    ...hookTrust(session, own, Object.values(commands)),
    ...(await reachOfCommands(session, own)),
    'mcp_servers.vigie': {
      url: `${session.vigie.url}/mcp`,
      bearer_token_env_var: 'VIGIE_TOKEN',
      default_tools_approval_mode: 'approve',
    },
  }

  // A thread has no rollout before its first turn, and cannot be resumed without one.
  const resumed = conversation && (await exists(conversation.transcript)) ? ['resume', conversation.id] : []
  // The terminal sets a new thread's policies. A resumed one has its own, and the terminal refuses to be given any.
  const forTerminal = { ...(resumed.length > 0 ? {} : policies), ...chosenModel, 'tui.terminal_title': ['session-id'] }
  const socket = socketOf(session)
  const { command: codex } = session.program
  const attached = ['--remote', `unix://${socket}`, ...(asksTrust ? ['-C', workplace.path] : [])]
  const command = paneCommand({
    server: [...codex, ...asFlags(forServer), 'app-server', '--listen', `unix://${socket}`],
    terminal: [...codex, ...asFlags(forTerminal), ...attached, ...resumed],
    socket,
    log: join(session.folder, 'app-server.log'),
  })
  return { command, env: {}, carriesPrompt: false }
}
