import * as z from 'zod'
import type { TextCode, TextParams } from '../rules/text/text.ts'
import { expandTilde } from './home.ts'

// Each schema reads text as it was written. The message of an issue is the code of a sentence.

type Units = ReadonlyMap<string, number>

const MS_IN: Units = new Map(Object.entries({ ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }))
const BYTES_IN: Units = new Map(
  Object.entries({ '': 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 }),
)
const SWITCHES = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }))

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 24 * 86_400_000

export function problem(code: TextCode, params: TextParams = {}): { message: TextCode; params: TextParams } {
  return { message: code, params }
}

function scalar<T>(
  code: TextCode,
  read: (written: string) => T | undefined,
  params: TextParams = {},
): z.ZodType<T, string> {
  return z.string(code).transform((written, context) => {
    const value = read(written.trim())
    if (value !== undefined) return value
    context.addIssue({ code: 'custom', ...problem(code, params) })
    return z.NEVER
  })
}

function within(value: number, least: number, most = Number.MAX_SAFE_INTEGER): number | undefined {
  return value >= least && value <= most ? value : undefined
}

function wholeNumber(written: string): number {
  return /^\d+(_\d+)*$/.test(written) ? Number(written.replaceAll('_', '')) : Number.NaN
}

function quantity(written: string, units: Units): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(written) ?? []
  // With no unit, "1.000" may mean a thousand.
  if (!unit && amount?.includes('.')) return Number.NaN
  return Math.round(Number(amount) * (units.get(unit) ?? Number.NaN))
}

/** Also reads a sum, such as `1h30m`. */
function durationMs(written: string): number {
  return written.split(/(?<=[a-z])\s*(?=\d)/).reduce((sum, part) => sum + quantity(part, MS_IN), 0)
}

function httpUrl(written: string): string | undefined {
  if (!/^https?:\/\/\S+$/i.test(written) || !URL.canParse(written)) return undefined
  const { href, origin, pathname } = new URL(written)
  return href === origin + pathname ? href.replace(/\/$/, '') : undefined
}

function hostName(written: string): string | undefined {
  return /^[\w.-]+$/.test(written) || z.ipv6().safeParse(written).success ? written : undefined
}

export const word = scalar('settings_want_text', (written) => written)
export const shellCommand = scalar('settings_want_shell', (written) => written)
export const onOrOff = scalar('settings_want_switch', (written) => SWITCHES.get(written.toLowerCase()))
export const count = scalar('settings_want_count', (written) => within(wholeNumber(written), 1))
export const port = scalar('settings_want_port', (written) => within(wholeNumber(written), 0, 65_535))
export const host = scalar('settings_want_host', hostName)
export const url = scalar('settings_want_url', httpUrl)
export const smtpUrl = scalar('settings_want_smtp', (written) =>
  /^smtps?:\/\/\S+$/.test(written) && URL.canParse(written) ? written : undefined,
)
export const mailbox = scalar('settings_want_mailbox', (written) => z.email().safeParse(written).data)
export const postgresUrl = scalar('settings_want_postgres', (written) =>
  /^postgres(ql)?:\/\/\S+$/.test(written) && URL.canParse(written) ? written : undefined,
)
export const size = scalar('settings_want_size', (written) => within(quantity(written.toLowerCase(), BYTES_IN), 1))
export const duration = scalar('settings_want_duration', (written) => within(durationMs(written), 0))
export const timer = duration.refine((ms) => ms >= 1 && ms <= LONGEST_TIMER_MS, problem('settings_want_timer'))

export const variables = z.record(
  z.string().regex(/^[^\s=]+$/),
  z.string('settings_want_text').transform((value) => expandTilde(value)),
  { error: ({ code }): TextCode => (code === 'invalid_key' ? 'settings_want_variable' : 'settings_want_keys') },
)

export const command = z
  .unknown()
  .superRefine((written, context) => {
    if (typeof written !== 'string' || !written.trim()) return
    context.addIssue({ code: 'custom', ...problem('settings_command_as_text', { list: asYamlList(written) }) })
  })
  .pipe(z.array(z.string('settings_want_text'), 'settings_want_command'))
  .refine(([program]) => Boolean(program?.trim()), problem('settings_want_command'))
  .transform((words) => words.map((part, index) => (index === 0 ? expandTilde(part) : part)))

/** Only a suggestion for the person to read: it is never run. */
function asYamlList(commandLine: string): string {
  const words = (commandLine.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((part) =>
    part.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  )
  return `[${words.map((part) => (/^[\w./~=-]{2,}$/.test(part) ? part : JSON.stringify(part))).join(', ')}]`
}

export const commandList = z.array(shellCommand, 'settings_want_commands' satisfies TextCode)

export function oneOf<const Choice extends string>(...choices: Choice[]): z.ZodType<Choice, string> {
  return scalar('settings_want_choice', (written) => choices.find((choice) => choice === written.toLowerCase()), {
    choices: choices.join(', '),
  })
}

/** Minutes after midnight, or null for `off`. */
export const timeOfDay = scalar('settings_want_time', (written) => {
  if (SWITCHES.get(written.toLowerCase()) === false) return null
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(written) ?? []
  return hours === undefined ? undefined : Number(hours) * 60 + Number(minutes)
})

/** From the repository's root, as git names it. */
export const repoPath = scalar('settings_want_path', (written) => {
  const path = written.replace(/^(\.\/)+/, '')
  return path.split('/').some((part) => /^(\.{0,2}|\.git)$|\p{Cc}/iu.test(part)) ? undefined : path
})

export const changePrefix = scalar('settings_want_prefix', (written) => /^\S{0,19}[^\s\d]$/.exec(written)?.[0])
