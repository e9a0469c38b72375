import * as z from 'zod'
import { listRepos } from '../../store/records.ts'
import { managerTool } from './tool.ts'

export const readTools = [
  managerTool({
    name: 'list_repos',
    summary: 'List the repositories.',
    input: z.strictObject({}),
    lanes: ['chat', 'task', 'goal', 'patrol'],
    readOnly: true,
    handle: async ({ app }) => (await listRepos(app.store.db)).map(({ name, path }) => `${name}: ${path}`).join('\n'),
  }),
]
