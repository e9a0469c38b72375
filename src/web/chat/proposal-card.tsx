import { type ReactNode, useState } from 'react'
import type { ProposalView } from '../../app/api.ts'
import { ReplyForm } from '../asks/reply-form.tsx'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useJustChanged } from '../steady/use-just-changed.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Note, Problem } from '../ui/notes.tsx'
import { DraftedGoal } from './drafted-goal.tsx'
import { ProposedTasks } from './proposed-tasks.tsx'

export function ProposalCard({ proposal }: { proposal: ProposalView }): ReactNode {
  const { id, version, askId, title, text, content, problem } = proposal
  const tasks = content.kind === 'tasks' ? content.tasks : null
  const [ticked, setTicked] = useState([...(tasks?.keys() ?? [])])
  const [mayMergeAndDeploy, setMayMerge] = useState(false)
  const { run, isBusy, error } = useAction(null)
  const isOff = useJustChanged(String(version)) || isBusy
  const confirm = content.kind === 'goal' ? t.chat.draft.register : t.chat.proposal.confirm
  const boxes = tasks ? { only: ticked, mayMergeAndDeploy } : {}

  return (
    <section className="chat-card" aria-label={t.chat.proposal.name(id)}>
      <p className="chat-card-name">{t.chat.proposal.name(id)}</p>
      {content.kind === 'tasks' ? (
        <>
          <p className="words">{content.understood}</p>
          <ProposedTasks tasks={content.tasks} ticked={ticked} onTicked={setTicked} />
          <div className="launch-trust">
            <label>
              <input
                type="checkbox"
                checked={mayMergeAndDeploy}
                onChange={({ target }) => setMayMerge(target.checked)}
              />
              {t.launch.mayMerge}
            </label>
          </div>
          {mayMergeAndDeploy && <Note text={t.chat.proposal.mayMergeWarning} />}
        </>
      ) : content.kind === 'goal' ? (
        <DraftedGoal draft={content} />
      ) : (
        <>
          <strong>{title}</strong>
          {text && <p className="words">{text}</p>}
        </>
      )}
      <Problem error={problem ?? error} />
      <div className="ask-buttons">
        <Button
          tone="need"
          isOff={isOff || (tasks !== null && ticked.length === 0)}
          onClick={() => run(() => call('POST /api/chat/proposals/{id}/approve', { id, version, ...boxes }))}
        >
          {tasks ? t.chat.proposal.launch(ticked.length) : confirm}
        </Button>
        <ReplyForm
          askId={askId}
          label={t.chat.proposal.change}
          isOff={isOff}
          onReply={(words) => run(() => call('POST /api/chat/proposals/{id}/respond', { id, version, text: words }))}
        />
        <Button
          tone="quiet"
          isOff={isOff}
          onClick={() => run(() => call('POST /api/chat/proposals/{id}/cancel', { id, version }))}
        >
          {t.cancel}
        </Button>
      </div>
    </section>
  )
}
