import { askLine, section } from '../../../manager/briefing/parts.ts'
import { isManagersQuestion } from '../../../rules/following/questions.ts'
import { listOpenAsks } from '../../../store/ask-queries.ts'
import type { App } from '../../app.ts'
import { subjectOf } from '../../views/asks.ts'

const ASKS_SHOWN = 20

/** The open asks of goals and of the workspace, which every background turn is given. A null person stands for all. */
export async function sharedAsksSection(app: App, person: string | null): Promise<string> {
  const lines = (await listOpenAsks(app.store.db)).flatMap((item) => {
    const { kind, id, owner } = subjectOf(item)
    // A conversation's asks belong to the chat.
    if (kind === 'task' || kind === 'conversation' || (person && owner && owner !== person)) return []
    const place = kind === 'goal' ? `goal ${id}` : 'the workspace'
    return askLine(item.ask, `on ${place}${isManagersQuestion(item.ask) ? ', yours to withdraw' : ''}`)
  })
  return section('Open asks of goals and the workspace', lines, ASKS_SHOWN)
}
