import type { DialogOutcome, DialogQuestion } from '../../../rules/facts.ts'
import type { Batch } from '../../transcript/batch.ts'
import { type Json, parseJson, textsOf } from '../../transcript/json.ts'
import type { Memory } from './memory.ts'

export function openPlan(item: Json, batch: Batch): void {
  const ref = item.get('id').string()
  batch.dropDialogs('unknown', (dialog) => dialog.kind === 'plan' && dialog.ref !== ref)
  batch.openDialog({ kind: 'plan', ref, plan: item.get('text').string() })
}

/** The plan dialog leaves no line. Going on outside Plan mode approves the plan; going on inside sends it back. */
export function settlePlan(by: DialogOutcome['by'], words: string, batch: Batch, memory: Memory): void {
  const plan = batch.progress.dialogs.find(({ kind }) => kind === 'plan')
  if (!plan) return
  if (memory.isPlanning) batch.closeDialog(plan.ref, { verdict: 'refused', by, answers: [words] })
  else batch.closeDialog(plan.ref, { verdict: 'granted', by, answers: [] })
}

export function openQuestions(ref: string, list: Json, blocking: boolean, batch: Batch): void {
  const questions = list.items()
  if (questions.length === 0) return
  const answerKeys = questions.map((question) => question.get('id').string())
  batch.openDialog({ kind: 'question', ref, questions: questions.map(questionOf), blocking }, answerKeys)
}

function questionOf(question: Json): DialogQuestion {
  const options = question.get('options').items()
  return {
    text: question.get('question').string() || question.get('title').string(),
    choices: options.map((option) => ({
      label: option.string() || option.get('label').string(),
      description: option.get('description').string(),
    })),
    multiple: false,
  }
}

export function readToolOutput(item: Json, batch: Batch): void {
  const ref = item.get('call_id').string()
  const output = item.get('output')
  const dialog = batch.pending(ref)
  if (!dialog) {
    batch.closeDialog(ref, { verdict: verdictOf(output), by: 'unknown', answers: [] })
    return
  }
  // The output of an asynchronous question only says that it was shown.
  if (!dialog.blocking) return
  const given = new Map(parseJson(textsOf(output).join('')).get('answers').entries())
  const answers = dialog.answerKeys.map((key) =>
    (given.get(key)?.get('answers').items() ?? []).map((answer) => answer.string()).join(', '),
  )
  if (answers.some(Boolean)) batch.closeDialog(ref, { verdict: 'granted', by: 'unknown', answers })
  else batch.closeDialog(ref, { verdict: 'dropped', by: 'unknown', answers: [] })
}

function verdictOf(output: Json): DialogOutcome['verdict'] {
  // Only the opening counts: a command's own output may say anything.
  const opening = output.tag().slice(0, 120)
  if (/^(?:exec command|patch) rejected by user|^exec_command failed.*rejected by user/.test(opening)) return 'refused'
  return /^(?:Wall time: [\d.]+ seconds\\n)?aborted(?: by user|$)/.test(opening) ? 'dropped' : 'granted'
}

/** Each answer names its question as `[tool, call id, position]`. */
export function readQuestionReply(reply: string, by: DialogOutcome['by'], batch: Batch): void {
  const replies = parseJson(reply)
    .items()
    .map((item) => {
      const [, ref, position] = parseJson(item.get('questionItemId').string()).items()
      return { ref: ref?.string(), position: position?.number(), answer: item.get('answer').string() }
    })
  for (const { ref, answerKeys } of batch.progress.dialogs) {
    const own = replies.filter((other) => other.ref === ref)
    const answers = answerKeys.map((_, position) => own.find((other) => other.position === position)?.answer ?? '')
    if (own.length > 0) batch.closeDialog(ref, { verdict: 'granted', by, answers })
  }
}
