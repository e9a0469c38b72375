import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { tries } from '../../test/support/properties.ts'
import { Refusal } from '../rules/refusal.ts'
import { loadSettings, parseSettings } from './workspace-settings.ts'

const parse = (source: string) => parseSettings(source, 'config.yaml')

async function homeWith(content?: string | Buffer) {
  const home = await mkdtemp(join(tmpdir(), 'vigie-settings-'))
  onTestFinished(() => rm(home, { recursive: true }))
  if (content !== undefined) await writeFile(join(home, 'config.yaml'), content)
  return home
}

const SAMPLE = `port: 0
publicUrl: https://vigie.example.com/
defaultAgent: aider
tokenBudget: 2_000_000
resumeAtReset: yes
agents:
  aider:
    command: [~/bin/aider, --retries, 010, ~/kept, null]
    env: { VERSION: 1.10, DEBUG: true, DIR: ~/été, EMPTY: "", UNSET: }
  claude: {}
timings:
  idleAfter: 500ms
  closedAfter: 1h30m
  reopenFor: 1.5 d
limits:
  requestBytes: 2048
  messageBytes: 1 KiB
`

test('without a file, every setting has its default', async () => {
  const settings = await loadSettings(await homeWith())
  expect(settings).toMatchObject({ host: '127.0.0.1', maxRunning: 8, resumeAtReset: false, agents: {} })
  expect(settings.port).toBeUndefined()
  expect(settings.timings).toMatchObject({ idleAfterMs: 180_000, proofWithinMs: 30_000, cleanUpAfterMs: 86_400_000 })
  expect(settings.limits).toEqual({
    requestBytes: 1_048_576,
    messageBytes: 262_144,
    ticketPaths: 10_000,
    deliveredFileBytes: 104_857_600,
    refusalsInARow: 3,
    feedbackRounds: 3,
    managerActs: 6,
    nudgesInARow: 3,
    rewordings: 2,
  })
})

test.each(['', '# later\n', 'port:\nagents:\n  aider:\ntimings:\n  idleAfter:\nlimits:'])(
  '%j is the defaults',
  async (source) => {
    expect(await loadSettings(await homeWith(source))).toEqual(await loadSettings(await homeWith()))
  },
)

test('reads each kind of value', () => {
  const settings = parse(SAMPLE)
  expect(settings).toMatchObject({
    port: 0,
    publicUrl: 'https://vigie.example.com',
    defaultAgent: 'aider',
    tokenBudget: 2_000_000,
    resumeAtReset: true,
    timings: { idleAfterMs: 500, closedAfterMs: 5_400_000, reopenForMs: 129_600_000, startWithinMs: 120_000 },
    limits: { requestBytes: 2048, messageBytes: 1024 },
  })
  expect(settings.agents).toEqual({
    aider: {
      command: [join(homedir(), 'bin/aider'), '--retries', '010', '~/kept', 'null'],
      env: { VERSION: '1.10', DEBUG: 'true', DIR: join(homedir(), 'été'), EMPTY: '' },
    },
    claude: { env: {} },
  })
})

test('agents can share settings through an anchor', () => {
  const { agents } = parse('agents:\n  one: &shared\n    command: [run]\n  two:\n    <<: *shared\n    env: { A: b }')
  expect(agents.two).toEqual({ command: ['run'], env: { A: 'b' } })
})

test.each([
  ['a BOM', Buffer.from(`\uFEFF${SAMPLE}`)],
  ['CRLF', Buffer.from(SAMPLE.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(SAMPLE.replaceAll('\n', '\r'))],
  ['UTF-16LE', Buffer.from(`\uFEFF${SAMPLE}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${SAMPLE}`, 'utf16le').swap16()],
  ['UTF-16 and no BOM', Buffer.from(SAMPLE, 'utf16le')],
  ['a Latin-1 comment', Buffer.concat([Buffer.from('# réglages\n', 'latin1'), Buffer.from(SAMPLE)])],
])('a file with %s reads the same', async (_, bytes) => {
  expect(await loadSettings(await homeWith(bytes))).toEqual(parse(SAMPLE))
})

test('a file that cannot be read or decoded is refused by name', async () => {
  const home = await homeWith()
  await mkdir(join(home, 'config.yaml'))
  await expect(loadSettings(home)).rejects.toThrow(`${join(home, 'config.yaml')} cannot be read (EISDIR)`)
  await expect(loadSettings(await homeWith(Buffer.from(SAMPLE, 'latin1')))).rejects.toThrow(/line 9: .* as UTF-8/)
})

test.each([
  ['port: 1\nmaxRuning: 2', 'config.yaml, line 2: "maxRuning" is not a setting; did you mean "maxRunning"?'],
  ['max_running: 2', 'did you mean "maxRunning"?'],
  ['public-url: http://a', 'did you mean "publicUrl"?'],
  ['timings:\n  idleAfterMs: 5', 'line 2: "timings.idleAfterMs" is not a setting; did you mean "idleAfter"?'],
  ['agents:\n  aider:\n    comand: [a]', 'line 3: "agents.aider.comand" is not a setting; did you mean "command"?'],
  ['agent:\n  aider:\n    command: [a]', 'did you mean "agents"?'],
  ['idle_after: 3m', 'put "idleAfter" under "timings"'],
  ['timings.idleAfter: 3m', 'put "idleAfter" under "timings"'],
  ['command: [a]', 'put "command" under "agents.NAME"'],
  ['limits:\n  maxRunning: 2', 'put "maxRunning" at the top level'],
  ['verify: npm test', 'move it to its .vigie.yaml'],
  ['colour: blue', 'use one of port, host,'],
  ['port: 70000', '"port" must be a whole number from 0 to 65535'],
  ['host: localhost:80', '"host" must be a host name'],
  ['publicUrl: vigie.example.com', '"publicUrl" must be an http or https address'],
  ['maxRunning: 0', '"maxRunning" must be a whole number above zero'],
  ['tokenBudget: 1.000', '"tokenBudget" must be a whole number above zero'],
  ['resumeAtReset: maybe', 'must be true or false'],
  ['defaultAgent: claud', 'use one of claude, codex'],
  ['timings:\n  idleAfter: 180', 'line 2: "timings.idleAfter" must be a number with its unit'],
  ['timings:\n  idleAfter: 1h30', 'must be a number with its unit'],
  ['timings:\n  sweepEvery: 0s', 'must be from 1ms to 24d'],
  ['limits:\n  messageBytes: lots', '"limits.messageBytes" must be a size'],
  ['agents: [aider]', '"agents" must hold indented'],
  ['agents:\n  aider:\n    env: { A: b }', 'line 2: only claude and codex are built in, so "agents.aider.command"'],
  ['agents:\n  aider:\n    command: []', 'must be a list that starts with the program'],
  ['agents:\n  aider:\n    command: aider -m "two words"', 'write it as [aider, -m, "two words"]'],
  ['agents:\n  claude:\n    env: [A=b]', '"agents.claude.env" must hold indented'],
  ['agents:\n  claude:\n    env: { "A B": c }', 'cannot name a variable'],
  ['port:\u00A080\nhost: a', 'line 1: this line is spaced with no-break'],
  ['limits:\n  messageBytes: 1.000', 'must be a size'],
  ['port:80', 'with a space after the colon'],
  ['port: 1\nhost: a\nport: 2', 'line 3: "port" is set twice'],
  ['timings:\nlimits:\ntimings:', 'line 3: "timings" is set twice'],
  ['timings:\n\tidleAfter: 3m', 'line 2: YAML cannot be indented with tabs'],
  ['timings:\n\u00A0\u00A0idleAfter: 3m', 'line 2: this line is spaced with no-break'],
  ['port: 1\n---\nport: 2', 'a second YAML document'],
  ['agents: {', 'not valid YAML'],
  ['agents: &self\n  one: *self', 'not valid YAML'],
])('%j is refused', (source, sentence) => {
  expect(() => parse(source)).toThrow(Refusal)
  expect(() => parse(source)).toThrow(sentence)
})

test('any damage gives settings or one line that names the file', () => {
  const damage = fc.string({ unit: fc.constantFrom(...':-[]{}#&*!?|>"\' \n\tx1'), maxLength: 4 })
  fc.assert(
    fc.property(fc.nat(SAMPLE.length), fc.nat(12), damage, (at, cut, put) => {
      try {
        parse(SAMPLE.slice(0, at) + put + SAMPLE.slice(at + cut))
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal)
        expect((error as Refusal).message).toMatch(/^config\.yaml, line \d+: .+$/)
      }
    }),
    tries(1000),
  )
})
