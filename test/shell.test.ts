import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { inTerminal } from './support/pty.ts'
import { BUILT_CLI, createSandbox } from './support/sandbox.ts'
import { writeScript } from './support/scratch.ts'
import { startVigie } from './support/vigie.ts'

function withVigieOnPath() {
  const { env, folder, remove } = createSandbox()
  onTestFinished(remove)
  mkdirSync(join(folder, 'on-path'))
  writeScript(join(folder, 'on-path/vigie'), `exec '${process.execPath}' '${BUILT_CLI}' "$@"`)
  return { env: { ...env, PATH: `${folder}/on-path:${env.PATH}` }, folder }
}

test('bash completes commands, options, choices and tasks', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({ prompt: 'true' })
  const lines = [
    'vigie inb',
    'vigie repo ""',
    'vigie run --aut',
    'vigie run --repo ""',
    'vigie show ""',
    'vigie completion z',
    'vigie tell x ""',
  ]
  const asking = lines.map(
    (line) => `COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _vigie; echo "\${COMPREPLY[*]}."`,
  )
  const env = { ...vigie.env, PATH: `${vigie.home}/bin:${vigie.env.PATH}` }
  const { stdout } = await execa('bash', ['-c', ['eval "$(vigie completion bash)"', ...asking].join('\n')], {
    env,
    extendEnv: false,
  })
  expect(stdout.split('\n')).toEqual([
    'inbox.',
    expect.stringContaining('add list'),
    '--autonomy.',
    'app.',
    `${id}.`,
    'zsh.',
    '.',
  ])
})

const isInstalled = (shell: string) => spawnSync(shell, ['--version']).status === 0

test.runIf(isInstalled('fish'))('fish completes a word that is begun, one that is not, and files', async () => {
  const { env, folder } = withVigieOnPath()
  const script = 'vigie completion fish | source; for line in $argv; complete -C $line; end'
  const lines = ['vigie inb', 'vigie control x ', 'vigie inspect on-pa']
  const fish = inTerminal(['fish', '--no-config', '-c', script, ...lines], { env, cwd: folder })
  await fish.shows(['inbox\tlist what needs you', 'human', 'manager', 'on-path/'].join('\r\n'))
})

test.runIf(isInstalled('zsh'))('zsh completes commands, with what they do', async () => {
  const { env, folder } = withVigieOnPath()
  const zsh = inTerminal(['zsh', '-f'], { env, cwd: folder })
  zsh.type('autoload compinit; compinit -u -D; eval "$(vigie completion zsh)"; echo Rea""dy\r')
  await zsh.shows('Ready')
  zsh.type('vigie repo \t')
  await zsh.shows('-- add a repository')
})

test.runIf(process.platform === 'linux')(
  '`vigie service` writes a unit that spares the agents, and says when systemd refuses',
  async () => {
    const vigie = await startVigie()
    const unit = join(vigie.userHome, '.config/systemd/user/vigie.service')
    writeScript(join(vigie.bin, 'systemctl'), 'echo "Failed to connect to bus" >&2; exit 1')
    expect(await vigie.cli('service', 'install')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Failed to connect to bus'),
    })

    writeScript(join(vigie.bin, 'systemctl'), `echo "$*" >> ${vigie.folder}/calls`)
    expect(await vigie.cli('service', 'install')).toMatchObject({ exitCode: 0 })
    expect(readFileSync(unit, 'utf8')).toMatch(
      new RegExp(`"serve"\nEnvironment="VIGIE_HOME=${vigie.home}"[^]*KillMode=process`),
    )
    await vigie.cli('service', 'remove')
    expect(existsSync(unit)).toBe(false)
    const calls = readFileSync(join(vigie.folder, 'calls'), 'utf8')
    expect(calls).toBe('--user daemon-reload\n--user enable vigie.service\n--user disable vigie.service\n')
  },
)
