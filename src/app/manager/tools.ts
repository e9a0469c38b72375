import type { ManagerTool } from './tool.ts'

export const managerTools: ManagerTool[] = []
