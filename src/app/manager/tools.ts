import { chatTools } from '../chat/tools.ts'
import { readTools } from './read-tools.ts'
import type { ManagerTool } from './tool.ts'

export const managerTools: ManagerTool[] = [...chatTools, ...readTools]
