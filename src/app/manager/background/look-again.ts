import { isUnmerged } from '../../../rules/prs/pr.ts'
import { lookOnHost } from '../../nodes/calls.ts'
import { readTask } from '../../read-task.ts'
import { lookAtBranch } from '../../sensors/branches.ts'
import { lookAtPrs } from '../../sensors/hosted-prs.ts'
import { lookAtSession } from '../../sensors/sessions.ts'

/** Runs every sensor on one task. Whatever then changes is the server's own finding, by its ordinary rules. */
export const lookAgain = lookOnHost('lookAgain', async (app, id: string): Promise<void> => {
  await lookAtSession(app, id)
  await lookAtBranch(app, id)
  if ((await readTask(app, id)).prs.some((pr) => pr.hosted && isUnmerged(pr))) await lookAtPrs(app, id)
})
