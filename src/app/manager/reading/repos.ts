import * as z from 'zod'
import { relationOf } from '../../../host/relations.ts'
import { Refusal } from '../../../rules/refusal.ts'
import { inWords } from '../../../rules/text/words.ts'
import { listRepos } from '../../../store/repos.ts'
import type { App } from '../../app.ts'
import { onHost } from '../../nodes/calls.ts'
import { readTask } from '../../read-task.ts'
import { repoNamed, viewRepo } from '../../repos.ts'
import { diffOfTask } from '../../tasks/task-diff.ts'
import { managerTool } from '../tool.ts'
import { after, asLine, FOR_READING, recordsPage, sliceOf, taskId, textPage } from './pages.ts'

const readRelation = onHost(
  'readRelation',
  (_: App, _host: string, root: string, branch: string, against: string) => relationOf(root, branch, against),
  (_, host) => host,
)

export const repoReadingTools = [
  managerTool({
    ...FOR_READING,
    name: 'list_repos',
    summary: 'List the repositories, with the branch that tasks start from.',
    input: z.strictObject({ after }),
    async handle({ app }, input) {
      const { items, next } = sliceOf(await listRepos(app.store.db, app.host), input.after)
      return recordsPage('repositories', {
        items: await Promise.all(items.map((repo) => viewRepo(app, repo, inWords))),
        next,
      })
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_diff',
    summary: 'Read what a task’s commits change: the list of files, then their patches. Name a path for one patch.',
    input: z.strictObject({ task: taskId, path: z.string().optional(), after }),
    async handle({ app }, { task, path, ...page }) {
      const { from, head, files, omittedFiles } = await diffOfTask(app, task)
      const chosen = files.filter((file) => path === undefined || file.path === path)
      if (path !== undefined && chosen.length === 0) throw new Refusal('missing', 'path_not_in_diff', { path })
      const lines = [
        asLine({ from, head, files: files.length + omittedFiles, omittedFiles }),
        ...chosen.map(({ patch, binary, ...file }) =>
          asLine({ ...file, unread: patch === null ? (binary ? 'binary' : 'too large') : null }),
        ),
        ...chosen.flatMap(({ patch }) => patch ?? []),
      ]
      return textPage(`diff of ${task}`, lines.join('\n'), page.after)
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_branches',
    summary:
      'How one branch stands to another: commits ahead and behind, and whether its work is merged there. Give a task, for its branch and base, or a repository and both branches.',
    input: z.strictObject({
      task: taskId.optional(),
      repo: z.string().optional(),
      branch: z.string().optional(),
      against: z.string().optional().describe('By default, the task’s base'),
    }),
    async handle({ app }, input) {
      const task = input.task === undefined ? null : await readTask(app, input.task)
      const clone = input.repo === undefined ? null : await repoNamed(app, input.repo)
      const { workplace } = task ?? {}
      const root = clone?.path ?? workplace?.root
      const [branch, against] = [input.branch ?? workplace?.branch, input.against ?? workplace?.base]
      if (!root || !branch || !against) throw new Refusal('invalid', 'branches_not_named')
      return textPage(
        'branches',
        asLine({ branch, against, ...(await readRelation(app, (clone ?? task ?? app).host, root, branch, against)) }),
      )
    },
  }),
]
