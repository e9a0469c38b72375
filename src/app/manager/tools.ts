import { readTools } from './read-tools.ts'
import type { ManagerTool } from './tool.ts'

export const managerTools: ManagerTool[] = [...readTools]
