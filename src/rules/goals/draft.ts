import { type Text, text, verbatim } from '../text/text.ts'
import type { GoalChoices, GoalTerms } from './goal.ts'

export interface GoalDraft {
  terms: GoalTerms
  choices: GoalChoices
}

/** It asks for a draft, and so can never be the approval of one. */
export function isDraftCommand(words: string): boolean {
  return /^\s*\/make-goal(\s|$)/.test(words)
}

function listOrNone(items: string[]): Text | Text[] {
  return items.length > 0 ? items.map(verbatim) : text('goal_none')
}

/** How its tasks will run and its work be merged. */
function choicesInWords({ agent, autonomy, autoRun, mainMerge }: GoalChoices): Text {
  const starting = text(autoRun ? 'goal_starts_by_itself' : 'goal_starts_when_run')
  return text('goal_choices', { agent, autonomy, starting, merging: text(`goal_merge_${mainMerge}`) })
}

export function draftInWords({ terms, choices }: GoalDraft): { title: Text; text: Text } {
  const { title, purpose, repo, target, criteria, outOfScope, constraints } = terms
  const lists = {
    criteria: listOrNone(criteria),
    outOfScope: listOrNone(outOfScope),
    constraints: listOrNone(constraints),
  }
  return {
    title: text('proposed_goal', { title }),
    text: text('proposed_goal_text', { purpose, repo, target, ...lists, choices: choicesInWords(choices) }),
  }
}
