import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { agentNamed, agentNames, installedAgent, isInstalled } from '../app/agents.ts'
import type { ManagerView } from '../app/api.ts'
import { inheritedEnv } from '../app/inherited-env.ts'
import { findProgram, programMissing, programVersion } from '../host/programs.ts'
import { Refusal } from '../rules/refusal.ts'
import { requireUsableHome } from '../server/home.ts'
import { requireFreePort } from '../server/listen.ts'
import { vigieHome } from '../settings/home.ts'
import { loadSettings, type Settings } from '../settings/workspace-settings.ts'
import { clientFor, runningServer, sessionAddress } from './connection.ts'
import { type JsonOption, printable, show, styled } from './output.ts'

interface Finding {
  name: string
  status: 'ok' | 'warning' | 'problem'
  detail: string
}

const OLDEST = { git: '2.30', tmux: '3.2' }
const MARKS = { ok: styled('green', '✓'), warning: styled('yellow', '!'), problem: styled('red', '✗') }

function isNewer(one: string, other: string): boolean {
  return one.localeCompare(other, 'en', { numeric: true }) > 0
}

function refusalOf(error: unknown): string {
  if (error instanceof Refusal) return error.message
  throw error
}

function check(name: string, requirement: Promise<unknown>, whenMet: string): Promise<Finding> {
  return requirement.then(
    () => ({ name, status: 'ok', detail: whenMet }),
    (error: unknown) => ({ name, status: 'problem', detail: refusalOf(error) }),
  )
}

async function checkProgram(name: 'git' | 'tmux'): Promise<Finding> {
  if (!(await findProgram(name, process.env))) return { name, status: 'problem', detail: programMissing(name).message }
  const version = (await programVersion([name], process.env)) ?? 'installed'
  if (!isNewer(OLDEST[name], version)) return { name, status: 'ok', detail: version }
  return { name, status: 'problem', detail: `${name} ${version} is too old; install ${OLDEST[name]} or later.` }
}

async function checkAgent(settings: Settings, name: string): Promise<Finding> {
  const configuration = { settings, env: inheritedEnv(process.env) }
  const missing = await installedAgent(configuration, name).then(() => null, refusalOf)
  const isWanted = name in settings.agents || name === settings.defaultAgent
  if (missing) return { name, status: isWanted ? 'problem' : 'warning', detail: missing }
  const { adapter, program } = agentNamed(configuration, name)
  // An unknown program is never run, since nobody knows what it would make of `--version`.
  if (!adapter.testedVersion) return { name, status: 'ok', detail: program.command.join(' ') }
  const version = await programVersion(program.command, program.env)
  if (!version)
    return {
      name,
      status: 'problem',
      detail: `\`${program.command.join(' ')} --version\` gave no version; reinstall it.`,
    }
  if (version === adapter.testedVersion) return { name, status: 'ok', detail: version }
  const detail = isNewer(version, adapter.testedVersion)
    ? `${version} is newer than the ${adapter.testedVersion} that Vigie was tested with; if statuses look wrong, upgrade Vigie or install that version.`
    : `${version} is older than the ${adapter.testedVersion} that Vigie was tested with; upgrade it if a launch fails.`
  return { name, status: 'warning', detail }
}

async function checkAgents(settings: Settings): Promise<Finding[]> {
  const configuration = { settings, env: inheritedEnv(process.env) }
  const names = agentNames(configuration)
  const findings = await Promise.all(names.map((name) => checkAgent(settings, name)))
  const installed = await Promise.all(names.map((name) => isInstalled(agentNamed(configuration, name))))
  if (installed.includes(true) || findings.some(({ status }) => status === 'problem')) return findings
  const detail = 'No agent is installed; install Claude Code or Codex, or add a command under `agents` in config.yaml.'
  return [...findings, { name: 'agents', status: 'problem', detail }]
}

function checkManager({ state, agent, agents }: ManagerView): Finding {
  const name = 'manager'
  if (state === 'off') return { name, status: 'ok', detail: 'off; `vigie manager on` turns it on' }
  if (!agents.some((found) => found.name === agent && found.installed))
    return { name, status: 'problem', detail: `${agent} is not installed; install it, or run \`vigie manager off\`.` }
  if (state === 'paused') return { name, status: 'warning', detail: 'paused; `vigie manager resume` resumes it' }
  return { name, status: 'ok', detail: `runs on ${agent}` }
}

async function checkServer(home: string, { host, port }: Settings): Promise<Finding[]> {
  const session = sessionAddress()
  if (session) return [{ name: 'server', status: 'ok', detail: `this session reports to ${session.url}` }]
  const address = await runningServer()
  if (!address) return [await check('server', requireFreePort(home, host, port), 'not running; `vigie` starts it')]
  const { items } = await clientFor(address)('GET /api/repos', { limit: 1000 })
  const repos = items.map(({ name, base, warnings }): Finding => {
    const status = base === null ? 'problem' : warnings.length > 0 ? 'warning' : 'ok'
    return { name: `repo ${name}`, status, detail: warnings.join(' ') || `tasks start from ${base}` }
  })
  const manager = checkManager(await clientFor(address)('GET /api/manager', {}))
  return [{ name: 'server', status: 'ok', detail: address.url }, manager, ...repos]
}

/** Each step rests on the one before, so that one cause gives one finding. */
async function checkWorkspace(home: string): Promise<Finding[]> {
  const ofHome = await check('home', requireUsableHome(home), home)
  if (ofHome.status !== 'ok') return [ofHome]
  const [file, loading] = [join(home, 'config.yaml'), loadSettings(home)]
  const ofSettings = await check('settings', loading, existsSync(file) ? file : `the defaults; ${file} changes them`)
  if (ofSettings.status !== 'ok') return [ofHome, ofSettings]
  const settings = await loading
  return [ofHome, ofSettings, ...(await checkAgents(settings)), ...(await checkServer(home, settings))]
}

export async function doctor(options: JsonOption): Promise<void> {
  const checks: Finding[] = [
    { name: 'node', status: 'ok', detail: process.versions.node },
    await checkProgram('git'),
    await checkProgram('tmux'),
    ...(await checkWorkspace(vigieHome(process.env))),
  ]
  const ok = checks.every(({ status }) => status !== 'problem')
  if (!ok) process.exitCode = 1
  show(options, { ok, checks }, () =>
    checks.map(({ name, status, detail }) => `${MARKS[status]} ${printable(`${name.padEnd(9)} ${detail}`)}`),
  )
}
