import type { ReactNode } from 'react'
import type { GoalDetailView } from '../../app/api.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { LabelIcon } from '../ui/label-icon.tsx'
import { Section } from '../ui/section.tsx'
import { Time } from '../ui/time.tsx'

function Points({ title, points }: { title: string; points: string[] }): ReactNode {
  if (points.length === 0) return null
  return (
    <Section title={title}>
      <ul className="points">
        {points.map((point, index) => (
          <li key={index} className="words">
            {point}
          </li>
        ))}
      </ul>
    </Section>
  )
}

/** What the person agreed to, and has answered since. */
export function Terms({ goal }: { goal: GoalDetailView }): ReactNode {
  const { purpose, criteria, completion, outOfScope, constraints, answers } = goal
  return (
    <>
      <Section title={t.goal.purpose}>
        <p className="words">{purpose}</p>
      </Section>
      <Section title={t.goal.criteria}>
        <ol className="ticks">
          {criteria.map(({ text, checked }, index) => (
            <li key={index}>
              <span role="img" aria-label={checked ? t.goal.checked : t.goal.unchecked}>
                <LabelIcon label={checked ? 'done' : 'idle'} />
              </span>
              <div>
                <p className="words">{text}</p>
                {checked && <p className="words faint">{checked}</p>}
              </div>
            </li>
          ))}
        </ol>
      </Section>
      <Points title={t.goal.forPerson} points={completion?.forPerson ?? []} />
      <Points title={t.goal.outOfScope} points={outOfScope} />
      <Points title={t.goal.constraints} points={constraints} />
      {answers.length > 0 && (
        <Fold title={t.goal.answers} count={answers.length}>
          <ol className="timeline">
            {answers.map(({ question, answer, at }) => (
              <li key={`${at} ${question}`}>
                <Time at={at} />
                <div>
                  <p className="words">{question}</p>
                  <strong className="words">{answer}</strong>
                </div>
              </li>
            ))}
          </ol>
        </Fold>
      )}
    </>
  )
}
