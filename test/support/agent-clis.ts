import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const PACKAGES = fileURLToPath(new URL('../agent-clis/node_modules', import.meta.url))
const PLATFORM = `${process.platform}-${process.arch}`
const DUMMY_KEY = 'sk-ant-dummy-00000000000000000000'

interface Setup {
  /** A temporary folder, which becomes the CLI's home. */
  home: string
  model: { url: string }
  /** The roots of the repositories that open without a trust dialog. */
  trusted: string[]
}

/** An entry of `agents` in config.yaml. It sets no PATH, since Vigie adds itself to the one it was given. */
export interface AgentUnderTest {
  command: string[]
  env: Record<string, string>
}

/**
 * Codex asks only for a command that wants out of its sandbox; Claude Code guesses from the command's text. This hook
 * of the user's own makes it behave like Codex, so that one script raises the same dialogs in both.
 */
const ASK_ONLY_WHEN_SCRIPTED = `case "$(cat)" in
  *'"permission_mode":"bypassPermissions"'*) exit 0 ;;
  *'"dangerouslyDisableSandbox":true'*) decision=ask ;;
  *) decision=allow ;;
esac
printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"%s"}}' "$decision"`

export function claudeUnderTest({ home, model, trusted }: Setup): AgentUnderTest {
  const config = folder(home, '.claude')
  const temporary = folder(home, 'tmp')
  writeJson(join(config, '.claude.json'), {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(spellings(trusted).map((root) => [root, { hasTrustDialogAccepted: true }])),
  })
  writeJson(join(config, 'settings.json'), {
    permissions: { defaultMode: 'default' },
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: ASK_ONLY_WHEN_SCRIPTED }] }] },
  })
  const builds = [PLATFORM, `${PLATFORM}-musl`].map((name) =>
    join(PACKAGES, `@anthropic-ai/claude-code-${name}/claude`),
  )
  return {
    command: [installed('Claude Code', builds)],
    env: {
      HOME: home,
      TMPDIR: temporary,
      CLAUDE_CODE_TMPDIR: temporary,
      CLAUDE_CONFIG_DIR: config,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
      // Otherwise every sub-agent runs in the background, whatever the model asks.
      CLAUDE_CODE_FORK_SUBAGENT: '0',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  }
}

export function codexUnderTest({ home, model, trusted }: Setup): AgentUnderTest {
  const config = folder(home, '.codex')
  const projects = spellings(trusted).map((root) => `[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"\n`)
  writeFileSync(
    join(config, 'config.toml'),
    `model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
# Tests type faster than a person, and Codex would take their Enter for part of a paste.
disable_paste_burst = true
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true

# Both fetch their catalogues from the network.
[features]
apps = false
plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
request_max_retries = 0
stream_max_retries = 0

${projects.join('\n')}`,
  )
  const vendor = join(PACKAGES, `@openai/codex-${PLATFORM}/vendor`)
  const builds = existsSync(vendor) ? readdirSync(vendor).map((target) => join(vendor, target, 'bin/codex')) : []
  return {
    command: [installed('Codex', builds)],
    // Codex installs no helper programs in a home that lies under TMPDIR.
    env: { HOME: home, TMPDIR: folder(home, 'tmp'), CODEX_HOME: config, SCRIPTED_MODEL_KEY: 'dummy' },
  }
}

function installed(name: string, builds: string[]): string {
  const binary = builds.find((path) => existsSync(path))
  if (!binary) throw new Error(`${name} is not installed for ${PLATFORM}: run "npm ci --prefix test/agent-clis".`)
  return binary
}

/** The CLIs look a folder up by its real path, and on macOS the temporary folder is behind a link. */
function spellings(roots: string[]): string[] {
  return [...new Set(roots.flatMap((root) => (existsSync(root) ? [root, realpathSync(root)] : [root])))]
}

function folder(home: string, name: string): string {
  const path = join(home, name)
  mkdirSync(path, { recursive: true, mode: 0o700 })
  return path
}

function writeJson(path: string, value: unknown): void {
  writeFileSync(path, JSON.stringify(value, null, 2))
}
