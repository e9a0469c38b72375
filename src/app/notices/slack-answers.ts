import { slackMessage, slackText } from '../../notify/slack/message.ts'
import { listenToSlack, type SlackClick } from '../../notify/slack/socket.ts'
import { postToSlack } from '../../notify/slack/webhook.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import type { Say } from '../../rules/text/words.ts'
import { listPeople } from '../../store/people.ts'
import { answerAsk, requireAsk } from '../answering.ts'
import type { App } from '../app.ts'
import { requirePerson, words } from '../operations/operation.ts'
import { subjectOf, viewAsk } from '../views/asks.ts'
import { isAnsweredInSlack, letterOf, sayInSlack, slackFormOf } from './letter.ts'

type Reply = Parameters<typeof postToSlack>[1]

const PRIVATELY = { response_type: 'ephemeral', replace_original: false } as const

async function answer(app: App, { user, askId: id, version, answer: given }: SlackClick, say: Say): Promise<Reply> {
  const person = (await listPeople(app.store.db)).find(({ slack, status }) => slack === user && status !== 'removed')
  if (!person) throw new Refusal('forbidden', 'slack_unknown_person', { user })
  requirePerson({ kind: 'person', person }, 'write')
  const found = await requireAsk(app.store.db, id)
  const ask = viewAsk(app, found, say)
  if (!isAnsweredInSlack(ask)) throw new Refusal('forbidden', 'slack_not_here')
  const subject = subjectOf(found, say)
  if (ask.status === 'open' && ask.version !== version) {
    const heading = text('slack_changed', { title: found.ask.title })
    const notice = {
      kind: 'question',
      number: 0,
      at: app.clock.now(),
      subject,
      heading,
      body: found.ask.text,
      askId: id,
    } as const
    return { ...slackMessage(letterOf(app, notice, say), slackFormOf(app, ask, say)), replace_original: true }
  }
  const asText = typeof given === 'string'
  const chosen = asText ? given : ask.buttons[given]?.answer
  if (ask.status === 'open' && !words.safeParse(chosen).success) throw new Refusal('invalid', 'ask_needs_answer')
  const via = { channel: 'slack', evidence: null } as const
  await answerAsk({ app, actor: { kind: 'person', id: person.id } }, { id, version, answer: chosen, asText, via })
  const outcome = say(text('slack_answered', { person: person.name, answer: chosen ?? '' }))
  return { ...slackText(`${subject.name}\n${ask.title}\n${outcome}`), replace_original: true }
}

export function takeSlackAnswers(app: App, settings: Parameters<typeof listenToSlack>[0]): void {
  const warn = (problem: unknown): void => app.log.warn({ problem: String(problem) }, 'Slack’s Socket Mode')

  async function onClick(click: SlackClick): Promise<() => Promise<unknown>> {
    const say = await sayInSlack(app)
    const reply = await answer(app, click, say).catch((error: unknown): Reply => {
      if (error instanceof Refusal) return { ...slackText(say(error.text)), ...PRIVATELY }
      throw error
    })
    return async () => {
      const receipt = await postToSlack(click.replyUrl, reply)
      if (receipt.result !== 'sent') warn(receipt.problem)
    }
  }
  if (!app.closing.aborted) listenToSlack(settings, { onClick, warn }, app.closing)
}
