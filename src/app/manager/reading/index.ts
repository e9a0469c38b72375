import { askReadingTools } from './asks.ts'
import { repoReadingTools } from './repos.ts'
import { taskReadingTools } from './tasks.ts'

export const readTools = [...taskReadingTools, ...askReadingTools, ...repoReadingTools]
