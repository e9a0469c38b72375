import { readDiff } from '../../host/diff.ts'
import { completionReport } from '../../rules/goals/completion.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { repoSettings } from '../repos.ts'

const FILES_LISTED = 100

/** The changes come from the diff, not from what the manager says of it. */
export async function prBody(goal: Goal, head: string): Promise<string> {
  const { root, target: base, baseCommit, purpose } = goal
  const { files, omittedFiles } = await readDiff({ root, base, baseCommit, head })
  const listed = files
    .slice(0, FILES_LISTED)
    .map(({ path, status, added, removed }) =>
      text('goal_pr_file', { path: path.replace(/[`\p{Cc}]/gu, '?'), status, added, removed }),
    )
  const count = files.length - listed.length + omittedFiles
  const { verify: command } = await repoSettings(root)
  const verified = head === goal.integratedHead ? 'goal_pr_verified' : 'goal_pr_unverified'
  const body = text('goal_pr_body', {
    purpose: verbatim(purpose),
    changes: count > 0 ? [...listed, text('goal_pr_more_files', { count })] : listed,
    report: completionReport(goal),
    commit: shortHash(head),
    verified: command === null ? text('goal_pr_no_verify') : text(verified, { command }),
  })
  return inWords(body)
}
