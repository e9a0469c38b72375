import type { AskView } from '../../app/api.ts'
import { closesPr, isOnCommand, revealed } from '../../client/asks.ts'
import { markdownRows } from '../rows/markdown.ts'
import { barred, type Row, spaced, span, wrap } from '../rows/row.ts'
import { dotted, sentence } from '../rows/thread.ts'
import type { OpenAsk } from '../server/mirror.ts'
import { formatTime, t } from '../text/words.ts'
import { confirmFirst } from './confirm.ts'
import type { Desk, Option, Sheet } from './sheet.ts'

/** Only a row that begins a line of the command is numbered, so that a wrap is never taken for a line break. */
function commandRows(command: string, width: number): Row[] {
  const lines = revealed(command).split('\n')
  const digits = String(lines.length).length
  return lines.flatMap((line, index) =>
    barred(wrap(width - digits - 3, span(line, 'code'))).map((row, part) => [
      span(`${part === 0 ? index + 1 : ''} `.padStart(digits + 1), 'dim'),
      ...row,
    ]),
  )
}

function groundsRows(ask: AskView, width: number): Row[] {
  const { kind, title, text } = ask
  const heading = wrap(width, span(isOnCommand(ask) ? revealed(title) : title, 'bold'))
  if (text && isOnCommand(ask)) return spaced(heading, commandRows(text, width))
  if (!text || text.trim() === title) return heading
  return spaced(heading, kind === 'plan' ? markdownRows(text, width) : wrap(width, span(text.trim())))
}

function notesOn(ask: AskView): string[] {
  return [
    ask.default && !ask.choices.includes(ask.default) && t.asks.defaultIs(ask.default),
    ask.terminal && ask.taskId && t.asks.inTerminal(ask.taskId),
    ask.typedAt && t.asks.typed(formatTime(ask.typedAt)),
    ask.dueAt && t.asks.due(formatTime(ask.dueAt)),
  ].flatMap((note) => note || [])
}

/** Each act holds the version that was on screen, whatever comes in during a confirmation. */
function actsOn(desk: Desk, { name, ask }: OpenAsk): Pick<Sheet, 'options' | 'field'> {
  const { call } = desk.mirror
  const { id, version, title } = ask
  const settle = (request: () => Promise<unknown>, answer: string): Promise<void> =>
    desk.carryOut(request, t.asks.answered({ name, title, answer }), id)
  const send = (answer: string, label: string, asText: boolean): Promise<void> =>
    settle(() => call('POST /api/asks/{id}/answer', { id, version, answer, asText }), label)
  const option = (
    key: string,
    label: string,
    hint: string,
    confirm: string | null,
    run: () => Promise<void>,
  ): Option => ({
    id: key,
    label: [span(label), span(hint && `  ${hint}`, 'dim')],
    run: confirm ? () => confirmFirst(desk, confirm, label, run) : run,
  })

  const choices = ask.buttons.map(({ answer, label, hint, confirm }) => {
    const note = dotted(hint, answer === ask.default && t.asks.isDefault)
    const mustBeRead = isOnCommand(ask) && answer !== 'deny'
    return { ...option(`answer ${answer}`, label, note, confirm, () => send(answer, label, false)), mustBeRead }
  })
  const [label, confirm] = closesPr(ask) ? [t.asks.closePr, t.asks.confirmClosePr] : [t.asks.close, null]
  const close = option('close', label, t.asks.closeHint, confirm, () =>
    settle(() => call('POST /api/asks/{id}/close', { id, version }), label),
  )
  return {
    options: [...choices, close],
    field: ask.reply ? { id, label: ask.reply, submit: (text) => send(text, text, true) } : undefined,
  }
}

function askSheet(desk: Desk, opened: OpenAsk): Sheet {
  const current = desk.mirror.asks.find(({ ask }) => ask.id === opened.ask.id)
  const { name, ask } = current ?? opened
  const { options, field } = desk.mirror.canWrite ? actsOn(desk, { name, ask }) : { options: [], field: undefined }
  const notes = current ? [...notesOn(ask), ...(desk.mirror.canWrite ? [] : [t.input.viewer])] : [t.asks.gone]
  const canAct = current !== undefined && options.length > 0
  return {
    identity: `${ask.id} ${ask.version}`,
    title: dotted(t.asks.kind[ask.kind], name),
    isNeed: current !== undefined,
    body: (width) =>
      spaced(
        notes.flatMap((note) => wrap(width, ...sentence(note, 'dim'))),
        ask.problem ? wrap(width, ...sentence(ask.problem, 'bad')) : [],
        groundsRows(ask, width),
      ),
    options: canAct ? options : [],
    // It stays when the ask is gone, so that what was being typed does too.
    field,
    keys: !canAct ? t.sheet.backKeys : field ? t.sheet.keysWithField : t.sheet.keys,
  }
}

export function asksSheet(desk: Desk): Sheet {
  const { asks } = desk.mirror
  return {
    identity: 'asks',
    title: dotted(t.asks.title, asks.length > 0 && String(asks.length)),
    isNeed: asks.length > 0,
    body: (width) => (asks.length > 0 ? [] : wrap(width, span(t.asks.none, 'dim'))),
    options: asks.map((open) => ({
      id: open.ask.id,
      label: [span(open.name), span(`  ${dotted(t.asks.kind[open.ask.kind], formatTime(open.ask.createdAt))}`, 'dim')],
      detail: isOnCommand(open.ask) ? revealed(open.ask.title) : open.ask.title,
      run: () => desk.open(() => askSheet(desk, open)),
    })),
    safe: asks[0]?.ask.id,
    keys: t.sheet.listKeys,
  }
}
