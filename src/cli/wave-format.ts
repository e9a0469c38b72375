import type { Api, QueueView, TicketView, WaveView } from '../app/api.ts'
import { clockTime, indented, printable, styled } from './output.ts'

const CHECKS = { none: 'no check', running: 'check running', passed: 'check passed', failed: 'check failed' }

export function ticketLine(ticket: TicketView): string {
  const { rank, id, repo, subject, state, pathCount, dependsOn, check, at } = ticket
  const facts = [
    state === 'validating' ? 'waits for validation' : state !== 'queued' && state !== 'checking' && state,
    `${pathCount} ${pathCount === 1 ? 'path' : 'paths'}`,
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
    clockTime(at),
    CHECKS[check],
  ]
  const place = String(rank ?? '-').padStart(2)
  return `${place}  ${id}  ${printable(repo)}  ${styled('bold', subject)}  ${styled('dim', facts.filter(Boolean).join(' · '))}`
}

export function queueLines({ tickets, entries, owedPins, stoppedBecause, endOfDayAt }: QueueView): string[] {
  const notes = [
    ...entries.map(({ repo, path, count }) => `${repo}: ${count} uncommitted in ${path}`),
    ...owedPins.map(({ repo, on }) => `${repo}: the pin of ${on} is owed`),
    ...(endOfDayAt ? [`Next scheduled wave: ${clockTime(endOfDayAt)}`] : []),
  ]
  return [
    ...(tickets.length > 0 ? tickets.map(ticketLine) : ['No ticket is queued.']),
    ...notes.map((note) => styled('dim', note)),
    ...(stoppedBecause ? [styled('yellow', 'The last wave stopped.'), ...indented(stoppedBecause, 2)] : []),
  ]
}

function verdictLine({ kind, id, repo, subject, verdict, commit }: WaveView['verdicts'][number]): string {
  const words = [kind === 'pin' ? `pin of ${id}` : id, repo, commit?.slice(0, 8), subject].filter(Boolean)
  const name = verdict.replace('_', ' ').padEnd(11)
  return `  ${styled(verdict === 'refused' ? 'red' : commit ? 'green' : 'dim', name)}  ${printable(words.join('  '))}`
}

export function waveLines({ waves }: Api['POST /api/waves']['output']): string[] {
  if (waves.length === 0) return ['Nothing to commit.']
  return waves.flatMap(({ id, trigger, verdicts, remaining }) => [
    `${styled('bold', id)}  ${styled('dim', trigger)}`,
    ...verdicts.map(verdictLine),
    ...remaining.flatMap(({ repo, count, lines }) => [
      `  ${printable(repo)}: ${count === 0 ? 'clean' : `${count} uncommitted`}`,
      ...lines.map((line) => `    ${styled('dim', line)}`),
    ]),
  ])
}
