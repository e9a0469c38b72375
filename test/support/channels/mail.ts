import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import PostalMime from 'postal-mime'
import { SMTPServer } from 'smtp-server'
import { onTestFinished } from 'vitest'

/** An SMTP server on loopback, which asks for a password. */
export async function startMailServer() {
  const mail = { settings: { smtp: '', from: 'vigie@example.com' }, received: [], isBusy: false }
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ username, password }, _session, done) =>
      done(password === 'p@ss' ? null : new Error('Wrong password'), { user: username }),
    async onData(stream, { envelope }, done) {
      const parsed = await PostalMime.parse(await buffer(stream))
      if (mail.isBusy) return done(Object.assign(new Error('Try later'), { responseCode: 451 }))
      mail.received.push({ ...parsed, recipients: envelope.rcptTo.map(({ address }) => address) })
      done()
    },
  }).on('error', () => undefined)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  mail.settings.smtp = `smtp://vigie:p%40ss@127.0.0.1:${(server.server.address() as AddressInfo).port}`
  onTestFinished(() => server.close())
  return mail
}
