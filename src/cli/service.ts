import { mkdir, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { run } from '../host/run.ts'
import { vigieHome } from '../settings/home.ts'
import { refuseInsideSession, runningServer } from './connection.ts'
import { programs } from './installation.ts'
import { type JsonOption, show, UsageError } from './output.ts'

const LABEL = 'dev.vigie.server'
/** A service starts with almost nothing. Secrets are left out, since the file is not a place for them. */
const KEPT_VARIABLES = ['PATH', 'LANG', 'SHELL', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME']

interface Service {
  file: string
  content: string
  enable: string[][]
  start: string[]
  disable: string[]
}

function systemd(command: string[], env: [string, string][]): Service {
  const quoted = (word: string): string => JSON.stringify(word).replaceAll('%', '%%')
  const lines = [
    ...['[Unit]', 'Description=Vigie', '', '[Service]'],
    `ExecStart=${command.map((word) => quoted(word).replaceAll('$', '$$$$')).join(' ')}`,
    ...env.map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    '# Agents live in tmux, and must outlive the server.',
    ...['KillMode=process', 'Restart=on-failure', 'RestartSec=5', '', '[Install]', 'WantedBy=default.target', ''],
  ]
  const systemctl = (...words: string[]): string[] => ['systemctl', '--user', ...words]
  return {
    file: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user/vigie.service'),
    content: lines.join('\n'),
    enable: [systemctl('daemon-reload'), systemctl('enable', 'vigie.service')],
    start: systemctl('start', 'vigie.service'),
    disable: systemctl('disable', 'vigie.service'),
  }
}

function launchd(command: string[], env: [string, string][]): Service {
  const string = (word: string): string => `<string>${word.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`
  const file = join(homedir(), `Library/LaunchAgents/${LABEL}.plist`)
  const domain = `gui/${process.getuid?.()}`
  const content = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key><array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${env.map(([name, value]) => `<key>${name}</key>${string(value)}`).join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <!-- Agents live in tmux, and must outlive the server. -->
  <key>AbandonProcessGroup</key><true/>
</dict></plist>
`
  const launchctl = (verb: string): string[] => ['launchctl', verb, `${domain}/${LABEL}`]
  return {
    file,
    content,
    enable: [launchctl('enable')],
    start: ['launchctl', 'bootstrap', domain, file],
    disable: launchctl('disable'),
  }
}

function serviceFor(kind = process.platform === 'darwin' ? 'launchd' : 'systemd'): Service {
  const kept = KEPT_VARIABLES.flatMap((name): [string, string][] =>
    process.env[name] ? [[name, process.env[name]]] : [],
  )
  return (kind === 'launchd' ? launchd : systemd)(
    [...programs.cli, 'serve'],
    [['VIGIE_HOME', vigieHome(process.env)], ...kept],
  )
}

async function problemOf([program = '', ...args]: string[]): Promise<string | null> {
  const { exitCode, startError, stderr } = await run(program, args, { env: process.env, timeoutMs: 30_000 })
  if (exitCode === 0) return null
  return startError ? `${program} is not installed` : (stderr.trim().split('\n')[0] ?? '').replace(/\.$/, '')
}

export function printService(kind: string | undefined, options: JsonOption): void {
  const { file, content } = serviceFor(kind)
  show(options, { file, content }, () => [content.trimEnd()])
}

export async function installService(options: JsonOption): Promise<void> {
  refuseInsideSession('vigie service')
  const { file, content, enable, start } = serviceFor()
  await mkdir(dirname(file), { recursive: true })
  await writeFile(file, content)
  const isRunning = (await runningServer()) !== null
  for (const command of isRunning ? enable : [...enable, start]) {
    const problem = await problemOf(command)
    if (problem !== null)
      throw new UsageError(
        'service_failed',
        `${file} is written, but is not in use (${problem}); mend that, then run \`${command.join(' ')}\`.`,
      )
  }
  show(options, { file, started: !isRunning }, () => [`Vigie will start at login, by ${file}.`])
}

/** The server is left running. */
export async function removeService(options: JsonOption): Promise<void> {
  refuseInsideSession('vigie service')
  const { file, disable } = serviceFor()
  // With its file gone it cannot start, whether or not this works.
  await problemOf(disable)
  await rm(file, { force: true })
  show(options, { file }, () => ['Vigie will no longer start at login.'])
}
