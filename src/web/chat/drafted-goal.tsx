import type { ReactNode } from 'react'
import type { ProposalView } from '../../app/api.ts'
import { t } from '../text/words.ts'
import { Note } from '../ui/notes.tsx'

type Draft = Extract<ProposalView['content'], { kind: 'goal' }>

/** Every term is shown whole: it is what the person agrees to, and all that the goal's manager will know. */
export function DraftedGoal({ draft: { terms, choices } }: { draft: Draft }): ReactNode {
  const { autonomy } = choices
  const lists = (['criteria', 'outOfScope', 'constraints'] as const).filter((name) => terms[name].length > 0)
  return (
    <>
      <div className="tagged">
        <strong>{terms.title}</strong>
        <span className="tag">{t.chat.draft.place({ repo: terms.repo, target: terms.target })}</span>
        <span className="tag">{choices.agent}</span>
        {autonomy !== 'default' && (
          <span className={autonomy === 'full' ? 'tag is-failed' : 'tag'}>{t.launch.autonomies[autonomy]}</span>
        )}
      </div>
      <p className="words">{terms.purpose}</p>
      <dl className="drafted-terms">
        {lists.map((name) => (
          <div key={name}>
            <dt>{t.chat.draft[name]}</dt>
            {terms[name].map((term, index) => (
              <dd key={index} className="words">
                {term}
              </dd>
            ))}
          </div>
        ))}
      </dl>
      {!choices.autoRun && <Note text={t.chat.draft.waitsToRun} />}
      {choices.mainMerge === 'auto' && <Note text={t.chat.draft.mergesAlone} />}
    </>
  )
}
