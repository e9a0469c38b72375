import { hasOption, optionValues, readLeadingOptions } from './arguments.ts'
import { programName } from './program-name.ts'

type Wrapped = { words: string[] } | { script: string; positionals?: string[] }

interface Wrapper {
  /** The options that take a value. */
  valued?: string
  /** How many operands come before the command. */
  skips?: number
  /** With one of these options it runs nothing. */
  unless?: string
  /** The options whose value is a line of shell. */
  script?: string
  /** Its operands are joined and given to a shell. */
  joins?: boolean
}

const managerOptions = {
  npm: '-C --prefix -w --workspace --registry --loglevel --userconfig',
  pnpm: '-C --dir -F --filter --registry --reporter',
  yarn: '--cwd --registry',
  bun: '--cwd -F --filter',
}

/** The options that take a value, by package manager. */
export const packageManagerOptions = new Map(Object.entries(managerOptions))

const npx: Wrapper = { valued: '-p --package -c --call -w --workspace --prefix --registry', script: '-c --call' }
const uvx: Wrapper = { valued: '--from --with -p --python --project --directory --group --extra --env-file' }

/** By program, or by program and subcommand. */
const wrappers = new Map<string, Wrapper>(
  Object.entries({
    '.': {},
    'aws-vault exec': { valued: '-d --duration --region', skips: 1 },
    builtin: {},
    bun: { valued: managerOptions.bun },
    'bun run': { valued: managerOptions.bun },
    'bun x': npx,
    'bundle exec': {},
    bunx: npx,
    caffeinate: { valued: '-t -w' },
    command: { unless: '-v -V' },
    corepack: {},
    'cross-env': {},
    'direnv exec': { skips: 1 },
    doas: { valued: '-u' },
    'doppler run': { valued: '-p --project -c --config --command', script: '--command' },
    dotenv: { valued: '-e -v -c' },
    env: { valued: '-u --unset -C --chdir -S --split-string', script: '-S --split-string' },
    eval: { joins: true },
    exec: { valued: '-a' },
    flock: { valued: '-w --timeout -E', skips: 1 },
    gtimeout: { valued: '-s --signal -k --kill-after', skips: 1 },
    nice: { valued: '-n --adjustment' },
    node: { valued: '-r --require --import', unless: '-e --eval -p --print -c --check' },
    nohup: {},
    'npm exec': npx,
    'npm x': npx,
    npx,
    'op run': { valued: '--env-file --account' },
    'pipx run': { valued: '--spec --python' },
    pnpm: { valued: managerOptions.pnpm },
    'pnpm dlx': npx,
    'pnpm exec': {},
    pnpx: npx,
    'poetry run': {},
    python: { valued: '-W -X', unless: '-c' },
    setsid: {},
    source: {},
    ssh: { valued: '-b -c -D -E -F -i -J -L -l -o -p -R -S -W', skips: 1, joins: true },
    stdbuf: { valued: '-i -o -e' },
    su: { valued: '-c --command -s --shell', script: '-c --command', skips: 1 },
    sudo: { valued: '-u --user -g --group -C -D --chdir -h --host -p --prompt -T', unless: '-l --list -e --edit' },
    time: { valued: '-f --format -o --output' },
    timeout: { valued: '-s --signal -k --kill-after', skips: 1 },
    'uv run': uvx,
    uvx,
    watch: { valued: '-n --interval', joins: true },
    xargs: { valued: '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s' },
    yarn: { valued: managerOptions.yarn },
    'yarn dlx': npx,
    'yarn exec': {},
    'yarn run': {},
  }),
)

const shells = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish']

/** What a command runs in its turn, if it is a wrapper. */
export function unwrap(words: string[], input: string | null): Wrapped[] {
  const program = programName(words[0] ?? '')
  const args = words.slice(1)
  if (shells.includes(program)) return runByShell(args, input)
  if (program === 'find') return runByFind(args)
  if (program === 'trap') return [{ script: readLeadingOptions(args).operands[0] ?? '' }]
  const [subcommand, ...rest] = readLeadingOptions(args, packageManagerOptions.get(program)).operands
  if (program === 'yarn' && subcommand === 'workspace') return [{ words: ['yarn', ...rest.slice(1)] }]
  const bySubcommand = wrappers.get(`${program} ${subcommand}`)
  if (bySubcommand) return runByWrapper(bySubcommand, rest)
  const wrapper = wrappers.get(program)
  return wrapper ? runByWrapper(wrapper, args) : []
}

function runByWrapper(wrapper: Wrapper, args: string[]): Wrapped[] {
  const before = readLeadingOptions(args, wrapper.valued)
  const after = readLeadingOptions(before.operands.slice(wrapper.skips ?? 0), wrapper.valued)
  const all = { ...after, options: [...before.options, ...after.options] }
  if (hasOption(all, `--help --version ${wrapper.unless ?? ''}`)) return []
  const scripts = optionValues(all, wrapper.script ?? '')
  if (wrapper.joins || scripts.length > 0) return [{ script: [...scripts, ...all.operands].join(' ') }]
  const start = all.operands.findIndex((word) => !/^\w+=(?!=)|^-$/.test(word))
  return start < 0 ? [] : [{ words: all.operands.slice(start) }]
}

function runByShell(args: string[], input: string | null): Wrapped[] {
  const unset = args.map((arg) => (/^\+[oO]$/.test(arg) ? '-o' : arg))
  const parsed = readLeadingOptions(unset, '-o -O --rcfile --init-file')
  const [first, ...rest] = parsed.operands
  if (hasOption(parsed, '-n --help --version')) return []
  if (hasOption(parsed, '-c')) return [{ script: first ?? '', positionals: rest.slice(1) }]
  if (hasOption(parsed, '-s')) return [{ script: input ?? '', positionals: parsed.operands }]
  if (first === undefined || first === '-' || first === '/dev/stdin')
    return [{ script: input ?? '', positionals: rest }]
  return [{ words: parsed.operands }]
}

function runByFind(args: string[]): Wrapped[] {
  const commands: { words: string[] }[] = []
  let words: string[] | null = null
  for (const arg of args) {
    if (arg === ';' || arg === '+') words = null
    else if (words) words.push(arg)
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      words = []
      commands.push({ words })
    }
  }
  return commands
}
