import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tries } from '../../test/support/properties.ts'
import { scratchFolder, writeScript } from '../../test/support/scratch.ts'
import { guardedActs } from './index.ts'
import { forEachCommand } from './shell.ts'

// Bash is the oracle: it runs each made-up line with an `npm` that only notes its arguments.

const single = (text: string) => `'${text.replaceAll("'", "'\\''")}'`
const double = (text: string) => `"${text.replace(/["$`\\]/g, '\\$&')}"`
const hex = (letter: string) => `\\x${letter.charCodeAt(0).toString(16).padStart(2, '0')}`

const quoting = fc.constantFrom<(text: string) => string>(
  single,
  double,
  (text) => text.replace(/\W/gu, (sign) => (sign === '\n' ? "'\n'" : `\\${sign}`)) || "''",
  (text) => `$'${text.replace(/[\n'\\a-m]/g, hex)}'`,
)

/** One word, in two pieces that are each quoted their own way. */
function written(word: fc.Arbitrary<string>) {
  return fc
    .tuple(word, fc.nat(8), quoting, quoting)
    .map(([text, at, first, second]) => (at ? first(text.slice(0, at)) : '') + second(text.slice(at)))
}

const argument = fc.string({ unit: fc.constantFrom(...'ab é\'"$`;&|#(){}<>*\\\n=', 'npm publish'), maxLength: 5 })
const verb = fc.constantFrom('publish', 'test')
const words = fc
  .tuple(written(fc.constant('npm')), written(verb), fc.array(written(argument), { maxLength: 2 }))
  .map(([program, first, rest]) => [program, first, ...rest].join(' '))

const simple = fc.oneof(
  fc
    .tuple(fc.constantFrom('', 'A=1 ', 'env A=1 ', 'command ', 'nice -n 1 ', '2>&1 ', 'env -u A nice '), words)
    .map((parts) => parts.join('')),
  fc
    .tuple(
      verb,
      fc.constantFrom(
        'v=VERB; npm $v',
        'v=VERB; npm "$v"',
        'v="npm VERB"; $v',
        'v="npm VERB"; eval "$v"',
        'export v=VERB; npm $v',
        'v=VERB; (v=other); npm $v',
        'v=VERB; v=other true; npm $v',
        'v=VERB; : "$(v=other)"; npm $v',
        'v=VERB; v=other | true; npm $v',
        "v=VERB; bash -c 'v=other'; npm $v",
        "v=VERB bash -c 'npm $v'",
        'v=npm; v+=" VERB"; $v',
        'e=; $e npm VERB',
        'npm $(echo VERB)',
        'npm `echo VERB`',
        'npm \\\n VERB',
        'for v in VERB other; do npm $v; done',
        'g() { npm "$@"; }; g VERB "a b"',
        'g() { shift; npm "$1"; }; g other VERB',
        'set -- npm VERB; "$@"',
        `bash -c 'npm "$1"' name VERB`,
        'cat <<END\n$(npm VERB)\nEND',
      ),
    )
    .map(([word, line]) => line.replace('VERB', word)),
)

/** Every command of these runs, in the order written. */
const RUNS: ((line: string, depth: number) => string)[] = [
  (line) => `(\n${line}\n)`,
  (line) => `{ ${line}\n} >/dev/null`,
  // Bash 5.2 loses a ";" that follows a here-document in a substitution.
  (line) => `: "$(\n${line.includes('END') ? `eval ${single(line)}` : line}\n)"`,
  (line) => `if true; then ${line}\nfi`,
  (line) => `case a in a) ${line}\n;; esac`,
  (line) => `while true; do ${line}\nbreak; done`,
  (line, depth) => `f${depth}() { ${line}\n}; f${depth}`,
  (line) => `eval ${single(line)}`,
  (line) => `bash -c ${single(line)}`,
  (line) => `env bash -ec ${double(line)}`,
  (line) => `printf '%s\\n' ${single(line)} | bash`,
  (line) => `bash <<< ${double(line)}`,
  (line, depth) => `bash <<'END${depth}'\n${line}\nEND${depth}`,
]

/** None of these does. */
const MENTIONS: typeof RUNS = [
  (line) => `echo ${double(line)}`,
  (line) => `: ${single(line)}`,
  (line) => `: # ${line.replaceAll('\n', ' ')}`,
  (line, depth) => `cat <<'END${depth}'\n${line}\nEND${depth}`,
  (line, depth) => `unused${depth}() { ${line}\n}`,
  (line) => `bash -n -c ${single(line)}`,
]

function script(depth: number): fc.Arbitrary<string> {
  if (depth === 0) return simple
  const inner = script(depth - 1)
  return fc.oneof(
    { weight: 1, arbitrary: simple },
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constantFrom(...RUNS, ...MENTIONS), inner).map(([put, one]) => put(one, depth)),
    },
    {
      weight: 2,
      arbitrary: fc.tuple(inner, fc.constantFrom('\n', ' && ', '; '), inner).map(([a, by, b]) => `{ ${a}\n}${by}${b}`),
    },
  )
}

function realBash() {
  const folder = scratchFolder()
  const [bin, log] = [join(folder, 'bin'), join(folder, 'log')]
  mkdirSync(bin)
  for (const program of ['bash', 'env', 'nice', 'cat'])
    symlinkSync(execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim(), join(bin, program))
  writeScript(join(bin, 'npm'), `printf '%s\\0' "$@" END >> "${log}"`)
  return (line: string) => {
    writeFileSync(log, '')
    execFileSync(join(bin, 'bash'), ['-c', line], { cwd: folder, env: { PATH: bin }, stdio: 'ignore' })
    const calls = readFileSync(log, 'utf8').split('END\0').slice(0, -1)
    return calls.map((call) => call.split('\0').slice(0, -1))
  }
}

test('finds the commands that bash runs, with the same words, and no other', () => {
  const run = realBash()
  const context = { base: 'main', branch: 'task', own: { merge: [], deploy: [] } }
  fc.assert(
    fc.property(script(3), (line) => {
      const ran = run(line)
      const found: string[][] = []
      forEachCommand(line, ({ words: [program, ...args] }) => {
        if (program === 'npm') found.push(args)
        return null
      })
      expect(found).toEqual(ran)
      expect(guardedActs(line, context).length > 0).toBe(ran.some(([first]) => first === 'publish'))
    }),
    tries(150),
  )
})
