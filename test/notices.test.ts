import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import ICAL from 'ical.js'
import { expect, test } from 'vitest'
import { startMailServer } from './support/channels/mail.ts'
import { startPushService } from './support/channels/push.ts'
import { startSlack } from './support/channels/slack.ts'
import { checkedClient } from './support/declared.ts'
import { send } from './support/http.ts'
import { underMovedClock } from './support/moved-clock.ts'
import { addPerson } from './support/people.ts'
import { launchWithToken } from './support/session-token.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const MINUTE = 60_000
const HOSTILE = '<!channel> <@U999> <b>&</b> *bold* \x1b]0;owned\x07 ; END:VEVENT\r\nBcc: eve@example.com'

async function startAgent(vigie: Vigie) {
  const { id, token } = await launchWithToken(vigie)
  const agent = checkedClient({ url: vigie.url, token })
  async function ask(question: string, more = {}) {
    await agent('POST /api/report/ask', { question, ...more })
    return (await vigie.task(id)).asks.find(({ text }) => text === question)
  }
  return { id, agent, ask }
}

async function subscribe(vigie: Vigie) {
  const push = await startPushService((await vigie.call('GET /api/channels')).pushKey)
  await vigie.call('POST /api/devices', push.device)
  return push
}

async function mappedGuest(vigie: Vigie) {
  const { id } = await addPerson(vigie, 'Guest', 'member')
  await vigie.call('POST /api/people/{id}', { id, slack: 'U222' })
  return id
}

async function statuses(vigie: Vigie, channel: string) {
  const { dispatches } = await vigie.call('GET /api/channels')
  return dispatches
    .filter((dispatch) => dispatch.channel === channel)
    .map(({ status }) => status)
    .reverse()
}

test('a push fires when a task turns to Needs you, and only for a subscribed device', async () => {
  const vigie = await startVigie({ config: { notices: { blocked: false } } })
  const { id, agent, ask } = await startAgent(vigie)
  await vigie.answer(await ask('Before any device?'), 'Yes')
  expect((await vigie.cli('notices', 'test', 'slack')).stderr).toContain('Slack is not set up')
  const push = await subscribe(vigie)
  await ask('語'.repeat(5000))
  await ask('A second question?')
  await agent('POST /api/report/milestone', { text: 'Moved on' })
  await vigie.answer(await ask('Muted', { kind: 'blocker' }), 'retry')
  await ask('Again?')
  await expect.poll(() => push.received.at(-1)).toMatchObject({ body: 'Again?', path: `/tasks/${id}`, tag: id })
  expect(await statuses(vigie, 'push')).toHaveLength(2)
  const headings = (await vigie.call('GET /api/notices')).items.map(({ heading }) => heading.slice(0, 6))
  expect(headings).toEqual(['Again?', 'A seco', '語語語語語語', 'Before'])
  const member = await addPerson(vigie, 'Member', 'member')
  const seen = await Promise.all([vigie, member].map(({ call }) => call('GET /api/notices', { limit: 1 })))
  expect(seen.map(({ items }) => items[0].yours)).toEqual([true, false])

  push.isExpired = true
  expect(await vigie.call('POST /api/channels/{channel}/test', { channel: 'push' })).toMatchObject({ devices: [] })
  expect((await statuses(vigie, 'push')).at(-1)).toBe('failed')
  const { device } = await subscribe(vigie)
  expect(await vigie.call('DELETE /api/devices', { endpoint: device.endpoint })).toMatchObject({ devices: [] })
})

test('a push that has to wait outlives its ask, and neither a muted ask nor a later need changes their number', async () => {
  const vigie = await startVigie({ config: { notices: { blocked: false } } })
  const { ask } = await startAgent(vigie)
  const push = await subscribe(vigie)
  const bodies = () => push.received.map(({ body }) => body)
  push.isBusy = true
  await vigie.answer(await ask('Overtaken?'), 'Yes')
  await ask('Muted', { kind: 'blocker' })
  const first = await ask('First?')
  await ask('Second?')
  await vigie.answer(first, 'Yes')
  await expect.poll(() => statuses(vigie, 'push')).toEqual(['superseded', 'waiting'])
  push.isBusy = false
  await expect.poll(() => statuses(vigie, 'push')).toEqual(['superseded', 'sent'])
  expect(bodies()).toEqual(['Second?'])
})

test('a mapped person answers in Slack, and the first answer wins', async () => {
  const slack = await startSlack()
  const vigie = await startVigie({ config: { slack: slack.settings } })
  const { id, ask } = await startAgent(vigie)
  const lastReply = () => slack.replies.at(-1)?.text
  const posted = async (count: number) => {
    await expect.poll(() => slack.messages).toHaveLength(count)
    return slack.messages.at(-1)
  }
  slack.failures.push({ status: 429, body: 'rate_limited', retryAfter: '1' })
  const first = await ask('Which colour?', { choices: ['Red', 'Blue'], key: 'colour' })
  const stale = await posted(1)
  await slack.answer('U111', stale, 'Red')
  await expect.poll(lastReply).toContain('--slack U111')

  await vigie.call('POST /api/people/{id}', { id: 'owner', slack: 'U111' })
  await ask('Which shade?', { choices: ['Dark', 'Light'], key: 'colour' })
  await slack.answer('U111', stale, 'Red')
  await expect.poll(lastReply).toContain('This changed')
  await slack.askForRefresh()
  const deliverAgain = await slack.answer('U111', slack.replies.at(-1), 'Light')
  await deliverAgain()
  await expect.poll(lastReply).toContain('answered: Light')
  const { ending } = await vigie.call('GET /api/asks/{id}', { id: first.id })
  expect(ending).toMatchObject({ answer: 'Light', channel: 'slack', by: 'person', reopenable: false })

  const second = await ask('Which name?')
  const form = await posted(2)
  await Promise.allSettled([slack.answer('U111', form, 'From Slack'), vigie.answer(second, 'From the page')])
  await vigie.tell(id, 'Over')
  await expect.poll(() => vigie.heard(id)).toContain('Over')
  expect(vigie.heard(id).match(/Light|From/g)).toEqual(['Light', 'From'])

  expect(await vigie.call('POST /api/people/{id}/revoke', { id: await mappedGuest(vigie) })).toMatchObject({
    slack: null,
  })

  slack.failures.push({ status: 404, body: 'no_service' })
  expect(await vigie.cli('notices', 'test', 'slack')).toMatchObject({
    exitCode: 1,
    stdout: 'Not sent: Slack answered 404 no_service.',
  })
  expect(await statuses(vigie, 'slack')).toEqual(['sent', 'sent', 'failed'])
  expect(readFileSync(join(vigie.home, 'vigie.log'), 'utf8')).not.toMatch(/xapp-|\/hook/)
})

test('a due ask is reminded of by e-mail and then expires; an overtaken reminder is never called sent', async () => {
  const mail = await startMailServer()
  const vigie = await startVigie({ config: { email: mail.settings } })
  await vigie.call('POST /api/me', { email: 'me@example.com' })
  const clock = await underMovedClock(vigie)
  const { id, ask } = await startAgent(vigie)
  const dueIn = (minutes: number) => new Date(clock.now() + minutes * MINUTE).toISOString()
  const reminders = async () =>
    (await vigie.journal(id)).map(({ code }) => code).filter((code) => code.includes('reminder'))

  await ask('Which port?', { due: dueIn(180), default: '8080' })
  clock.skip(121 * MINUTE)
  await expect.poll(reminders).toEqual(['journal_reminder_sent'])
  expect(mail.received).toMatchObject([
    { recipients: ['me@example.com'], subject: expect.stringContaining('Which port?') },
  ])
  clock.skip(60 * MINUTE)
  await expect.poll(() => vigie.heard(id)).toContain('The default that you gave was: 8080')

  mail.isBusy = true
  const overtaken = await ask('Which host?', { due: dueIn(180) })
  clock.skip(121 * MINUTE)
  await expect.poll(() => statuses(vigie, 'email')).toEqual(['sent', 'waiting'])
  await vigie.answer(overtaken, 'This one')
  await expect.poll(reminders).toEqual(['journal_reminder_sent', 'journal_reminder_superseded'])
  expect(await statuses(vigie, 'email')).toEqual(['sent', 'superseded'])
  expect(mail.received).toHaveLength(1)
})

test('markup, mentions, escape sequences and header breaks stay text on every channel', async () => {
  const [slack, mail] = [await startSlack(), await startMailServer()]
  const vigie = await startVigie({ config: { slack: slack.settings, email: mail.settings } })
  await vigie.call('POST /api/people/{id}', { id: 'owner', slack: 'U111', email: 'me@example.com' })
  const push = await subscribe(vigie)
  const prompt = 'vigie report ask "$(cat ../../../hostile)" --choice "<!here> & co"'
  writeFileSync(join(vigie.folder, 'hostile'), HOSTILE + '&'.repeat(2000))
  const { id } = await vigie.launch({ title: HOSTILE, prompt, dueAt: '2099-01-31' })
  await expect.poll(() => slack.messages).toHaveLength(1)
  await expect.poll(() => push.received).toHaveLength(1)
  const printed = await Promise.all([vigie.cli('inbox'), vigie.cli('notices'), vigie.cli('tasks')])
  await slack.answer('U111', slack.messages[0], HOSTILE)
  await vigie.call('POST /api/tasks/{id}/accept', { id })
  await expect.poll(() => [mail.received.length, slack.messages.length, slack.replies.length]).toEqual([1, 2, 1])

  const inSlack = JSON.stringify([slack.messages, slack.replies])
  expect(inSlack).toContain('&lt;!channel&gt; &lt;@U999&gt;')
  expect(inSlack.match(/<[^|]*/g)).toEqual(Array(2).fill(`<${vigie.url}/tasks/${id}`))
  const [letter] = mail.received
  expect(letter).toMatchObject({ recipients: ['me@example.com'], subject: expect.stringContaining('<b>&</b>') })
  expect([letter.html, letter.bcc]).toEqual([undefined, undefined])
  const { calendar } = await vigie.call('GET /api/me')
  const feed = (await send(vigie.url, `GET ${calendar.replace(vigie.url, '')}`)).body
  const events = new ICAL.Component(ICAL.parse(feed)).getAllSubcomponents('vevent')
  expect(events.map((event) => event.getFirstPropertyValue('summary'))).toEqual([
    expect.stringContaining('; END:VEVENT'),
  ])
  expect((await vigie.call('GET /api/calendar')).items).toMatchObject([{ taskId: id, kind: 'task', label: 'done' }])
  const everything = [inSlack, letter, push.received, feed, printed.map(({ stdout }) => stdout)]
  expect(JSON.stringify(everything)).not.toMatch(/u001b|u0007/)
})
