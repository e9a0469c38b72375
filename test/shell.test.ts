import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { writeScript } from './support/scratch.ts'
import { startVigie } from './support/vigie.ts'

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
