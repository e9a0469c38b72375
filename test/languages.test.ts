import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { startMailServer } from './support/channels/mail.ts'
import { startPushService } from './support/channels/push.ts'
import { startSlack } from './support/channels/slack.ts'
import { send } from './support/http.ts'
import { finishing } from './support/page.ts'
import { launchWithToken } from './support/session-token.ts'
import { openChat } from './support/terminal-chat.ts'
import { startVigie } from './support/vigie.ts'

const FRENCH = { 'accept-language': 'de, ja;q=0.2, fr-CA;q=0.8, en;q=0.5' }
const HAS_JAPANESE = /\p{Script=Hiragana}|\p{Script=Katakana}/u

test('a reply is in its reader’s language, while agents, git and what is stored stay English', async () => {
  const vigie = await startVigie()
  const ask = (route: string, headers = {}, token = vigie.token) => send(vigie.url, route, { token, headers })
  const refusal = async (headers: object) => (await ask('GET /api/tasks/x', headers)).json.error
  expect((await refusal(FRENCH)).code).toBe('task_not_found')
  for (const header of ['*', 'de', 'fr;q=0', ';;,=', 'constructor'])
    expect((await refusal({ 'accept-language': header, 'x-vigie-time-zone': header })).message).toMatch(/^There is no/)
  expect((await refusal(FRENCH)).message).toMatch(/^Il n’y a pas de tâche x/)

  const { link } = await vigie.call('POST /api/invitations', { name: 'Guest' })
  expect((await ask(`GET ${link.replace(vigie.url, '')}`, FRENCH)).body).toMatch(/lang="fr".*Rejoindre/s)
  const chat = await openChat(vigie, { LANG: 'fr_FR.UTF-8' })
  await chat.shows('Ctrl+R demandes')
  expect((await vigie.cli('me', '--language', 'de')).stderr).toContain('language')

  expect((await vigie.cli('me', '--language', 'ja')).stdout).toContain('Language: ja')
  expect((await refusal(FRENCH)).message).toMatch(/^タスク x はありません/)
  const { calendar } = await vigie.call('GET /api/me')
  expect((await ask(`GET ${calendar.replace(vigie.url, '')}`)).body).toContain('Vigie: 期限')
  const agent = await launchWithToken(vigie)
  expect((await ask('GET /api/tasks', FRENCH, agent.token)).json.error.message).toMatch(/^A task’s token/)

  const { id } = await vigie.launch({ title: '{{base}} $t(verb_allow) $&', prompt: finishing('a.txt') })
  const merge = await vigie.ask(id, 'merge')
  expect(merge.title).toMatch(/^認定済み: 1 件のコミット/)
  expect(merge.buttons[0]).toMatchObject({ answer: 'merge', label: 'マージ' })
  await vigie.answer(merge, 'merge')
  const { title, messages } = await vigie.until(id, { label: 'done' })
  expect(title).toBe('{{base}} $t(verb_allow) $&')
  expect(messages.map(({ text }) => text).join()).toContain('Your work is certified')
  const [repo] = (await vigie.call('GET /api/repos')).items
  expect(execFileSync('git', ['log', '--all'], { cwd: repo.path, env: vigie.env, encoding: 'utf8' })).not.toMatch(
    HAS_JAPANESE,
  )

  const lateAnswer = (timeZone: string) =>
    send(vigie.url, `POST /api/asks/${merge.id}/answer`, {
      token: vigie.token,
      headers: { 'x-vigie-time-zone': timeZone },
      body: JSON.stringify({ version: merge.version, answer: 'No' }),
    })
  const { ending } = await vigie.call('GET /api/asks/{id}', { id: merge.id })
  for (const timeZone of ['Asia/Tokyo', 'America/Lima']) {
    const clock = new Date(ending.at).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' })
    expect((await lateAnswer(timeZone)).json.error.message).toContain(clock)
  }

  await vigie.cli('me', '--language', '')
  for (const route of [`/api/tasks/${id}`, `/api/tasks/${id}/journal`, '/api/inbox', '/api/notices']) {
    const { status, body } = await ask(`GET ${route}`)
    expect([status, HAS_JAPANESE.test(body)], route).toEqual([200, false])
  }
})

test('push and e-mail are in their recipient’s language, and Slack in that of its setting', async () => {
  const [slack, mail] = [await startSlack(), await startMailServer()]
  const vigie = await startVigie({
    config: { slack: { webhookUrl: slack.settings.webhookUrl, language: 'fr' }, email: mail.settings },
  })
  const push = await startPushService((await vigie.call('GET /api/channels')).pushKey)
  await send(vigie.url, 'POST /api/devices', { token: vigie.token, headers: FRENCH, body: JSON.stringify(push.device) })
  await vigie.call('POST /api/channels/{channel}/test', { channel: 'push' })
  await expect.poll(() => push.received.at(-1)?.body).toMatch(/^Ceci est un test/)

  await vigie.call('POST /api/me', { language: 'ja', email: 'me@example.com' })
  for (const channel of ['push', 'email', 'slack'] as const)
    await vigie.call('POST /api/channels/{channel}/test', { channel })
  await expect.poll(() => push.received.at(-1)?.body).toMatch(/^テストです/)
  await expect.poll(() => JSON.stringify(mail.received)).toContain('Vigie で開く')
  await expect.poll(() => JSON.stringify(slack.messages)).toContain('Ouvrir dans Vigie')
})
