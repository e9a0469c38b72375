import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fail, succeeds } from './project.mjs'

const DEBIAN_POSTGRES = '/usr/lib/postgresql'

function isOnPath(name) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)))
}

async function hasBrowser() {
  const { chromium } = await import('playwright-core')
  const apps = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app`)
  const elsewhere = [process.env.VIGIE_TEST_BROWSER ?? '', chromium.executablePath(), ...apps]
  return ['chromium', 'chromium-browser', 'google-chrome'].some(isOnPath) || elsewhere.some(existsSync)
}

function hasPostgres() {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : []
  return isOnPath('initdb') || versions.some((version) => existsSync(join(DEBIAN_POSTGRES, version, 'bin/initdb')))
}

/** Each has the same name in apt and Homebrew. Without an essential one, hardly any test could run. */
const TOOLS = [
  { name: 'git', isThere: () => isOnPath('git'), essential: true },
  { name: 'tmux', isThere: () => isOnPath('tmux'), essential: true },
  { name: 'chromium', isThere: hasBrowser },
  { name: 'postgresql', isThere: hasPostgres },
  { name: 'zsh', isThere: () => isOnPath('zsh') },
  { name: 'fish', isThere: () => isOnPath('fish') },
]

async function missingAmong(tools) {
  const found = await Promise.all(tools.map(({ isThere }) => isThere()))
  return tools.filter((_, index) => !found[index])
}

function installWithApt(names) {
  console.error(`Installing ${names.join(', ')}…`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  // One unreachable source fails the update, though the others may hold all that is needed.
  succeeds('apt-get', ['update', '-qq'], { env })
  succeeds('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', ...names], { env })
}

/** Installs the programs that the tests drive, or `only` some, where it may. Otherwise it says how to. */
export async function ensureSystemTools(only) {
  const namesOf = (tools) => tools.map(({ name }) => name)
  const wanted = await missingAmong(TOOLS.filter(({ name }) => only?.includes(name) ?? true))
  if (wanted.length > 0 && process.getuid() === 0 && isOnPath('apt-get')) installWithApt(namesOf(wanted))
  const missing = await missingAmong(wanted)
  if (missing.length === 0) return
  const command = `${process.platform === 'darwin' ? 'brew' : 'sudo apt'} install ${namesOf(missing).join(' ')}`
  const advice = `This needs ${namesOf(missing).join(' and ')}; run \`${command}\`.`
  if (only || missing.some(({ essential }) => essential)) fail(advice)
  console.error(`${advice} Until then, the tests that use it fail.`)
}
