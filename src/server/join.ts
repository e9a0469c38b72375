import type { Context } from 'hono'
import { html } from 'hono/html'
import type { App } from '../app/app.ts'
import { acceptInvitation } from '../app/people.ts'
import { invitedBy, personToken } from '../app/tokens.ts'
import { sayTo } from '../languages/say.ts'
import { text } from '../rules/text/text.ts'
import { signIn } from './auth.ts'
import { readerOf } from './reader.ts'

const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 26rem; margin: 20vh auto 0; padding: 0 1.5rem }
h1 { font-size: 1.25rem }
button { font: inherit; padding: .6rem 1.5rem; border: 0; border-radius: 8px; color: Canvas; background: CanvasText; cursor: pointer }`

/** Only the button uses an invitation up: chat programs open every link that they are sent, to preview it. */
export async function serveInvitation(app: App, context: Context): Promise<Response> {
  const code = context.req.query('code') ?? ''
  if (context.req.method === 'POST')
    return signIn(app, context, personToken(app, await acceptInvitation(app, code)), '/')
  const invited = await invitedBy(app, app.store.db, code)
  const { name, role } = invited
  const reader = readerOf(context, invited)
  const say = await sayTo(reader)
  const title = say(text('invitation_title'))
  return context.html(
    html`<!doctype html><html lang="${reader.language}"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${STYLE}</style>
<main><h1>${title}</h1><p>${say(text('invitation_text', { name, role: text(`role_${role}`) }))}</p>
<form method="post"><button>${say(text('invitation_accept'))}</button></form></main></html>`,
    200,
    { 'cache-control': 'no-store' },
  )
}
