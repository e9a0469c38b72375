import type { Letter } from '../../notify/channel.ts'
import type { SlackForm } from '../../notify/slack/message.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { NoticeSubject, StoredNotice } from '../../store/notices.ts'
import type { App } from '../app.ts'
import { wordsOrNull } from '../views/format.ts'
import type { AskView } from '../views/schemas.ts'

export function publicAddress({ settings, url }: App): string {
  return settings.publicUrl ?? url
}

/** It carries no token: whoever follows it must already be signed in. */
export function pageOfSubject(app: App, { kind, id }: Pick<NoticeSubject, 'kind' | 'id'>): string {
  return `${publicAddress(app)}/${kind === 'task' || kind === 'goal' ? `${kind}s/${id}` : ''}`
}

export function letterOf(app: App, { number, at, subject, heading, body }: StoredNotice): Letter {
  return {
    id: `notice.${at}.${number}`,
    subjectId: subject.id,
    name: subject.name,
    heading: inWords(heading),
    body: wordsOrNull(body),
    link: { label: inWords(text('notice_open')), url: pageOfSubject(app, subject) },
  }
}

export function isAnsweredInSlack({ kind, terminal }: AskView): boolean {
  return (kind === 'question' || kind === 'plan') && !terminal
}

export function slackFormOf(app: App, ask: AskView): SlackForm | null {
  if (!app.settings.slack?.appToken || !isAnsweredInSlack(ask)) return null
  const buttons = ask.buttons.map(({ label }) => label)
  return { askId: ask.id, version: ask.version, buttons, reply: ask.reply, tooLong: inWords(text('slack_too_long')) }
}
