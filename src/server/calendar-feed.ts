import type { Context } from 'hono'
import ical from 'ical-generator'
import type { App } from '../app/app.ts'
import { dueDates } from '../app/calendar.ts'
import { pageOfSubject } from '../app/notices/letter.ts'
import { holderOf } from '../app/tokens.ts'
import { sayTo } from '../languages/say.ts'
import { oneLine } from '../notify/channel.ts'
import { Refusal } from '../rules/refusal.ts'
import { text } from '../rules/text/text.ts'
import { readerOf } from './reader.ts'

/** A calendar program can send no header, so the address holds a key, which opens nothing else. */
export async function serveCalendarFeed(app: App, context: Context): Promise<Response> {
  const person = await holderOf(app, context.req.query('key') ?? '', 'calendar')
  if (!person) throw new Refusal('unauthorized', 'unauthorized')
  const say = await sayTo(readerOf(context, person))
  const calendar = ical({ name: say(text('calendar_name')), prodId: '//Vigie//Due dates//EN', ttl: 900 })
  for (const { id, taskId, title, dueAt, label } of await dueDates(app, say)) {
    const summary = `${label === 'done' ? '✓ ' : ''}${oneLine(title)}`
    calendar.createEvent({
      id: `${id}@vigie`,
      start: new Date(dueAt),
      summary,
      url: pageOfSubject(app, { kind: 'task', id: taskId }),
    })
  }
  return context.body(`${calendar.toString()}\r\n`, 200, {
    'content-type': 'text/calendar; charset=utf-8',
    'cache-control': 'no-store',
  })
}
