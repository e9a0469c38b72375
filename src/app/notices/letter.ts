import { sayTo } from '../../languages/say.ts'
import type { Letter } from '../../notify/channel.ts'
import type { SlackForm } from '../../notify/slack/message.ts'
import { text } from '../../rules/text/text.ts'
import { inWords, type Say } from '../../rules/text/words.ts'
import type { NoticeSubject, StoredNotice } from '../../store/notices.ts'
import type { App } from '../app.ts'
import type { AskView } from '../views/ask-schemas.ts'
import { wordsOrNull } from '../views/format.ts'

const OWN_NAMES = ['name_workspace', 'name_chat', 'name_commit_queue'] as const

export function publicAddress({ settings, url }: App): string {
  return settings.publicUrl ?? url
}

/** It carries no token: whoever follows it must already be signed in. */
export function pageOfSubject(app: App, { kind, id }: Pick<NoticeSubject, 'kind' | 'id'>): string {
  return `${publicAddress(app)}/${kind === 'task' || kind === 'goal' ? `${kind}s/${id}` : ''}`
}

/** A subject's name is stored in English when it is Vigie's own, and not a title. */
export function subjectName({ name, kind }: NoticeSubject, say: Say): string {
  const own = OWN_NAMES.map((code) => text(code)).find((known) => inWords(known) === name)
  return own && kind !== 'task' && kind !== 'goal' ? say(own) : name
}

export function sayInSlack({ settings }: App): Promise<Say> {
  return sayTo({ language: settings.slack?.language ?? 'en' })
}

export function letterOf(app: App, { number, at, subject, heading, body }: StoredNotice, say: Say): Letter {
  return {
    id: `notice.${at}.${number}`,
    subjectId: subject.id,
    name: subjectName(subject, say),
    heading: say(heading),
    body: wordsOrNull(body, say),
    link: { label: say(text('notice_open')), url: pageOfSubject(app, subject) },
  }
}

export function isAnsweredInSlack({ kind, terminal }: AskView): boolean {
  return (kind === 'question' || kind === 'plan') && !terminal
}

export function slackFormOf(app: App, ask: AskView, say: Say): SlackForm | null {
  if (!app.settings.slack?.appToken || !isAnsweredInSlack(ask)) return null
  const buttons = ask.buttons.map(({ label }) => label)
  return { askId: ask.id, version: ask.version, buttons, reply: ask.reply, tooLong: say(text('slack_too_long')) }
}
