import { chatTools } from '../chat/tools.ts'
import { goalChatTools } from '../goals/chat-tools.ts'
import { goalReadTools } from '../goals/read-tools.ts'
import { goalTurnTools } from '../goals/turn-tools.ts'
import { waveTools } from '../waves/manager-tools.ts'
import { personTools } from './background/person-tools.ts'
import { taskTools } from './background/task-tools.ts'
import { tidyTools } from './background/tidy-tools.ts'
import { readTools } from './reading/index.ts'
import type { ManagerTool } from './tool.ts'

export const managerTools: ManagerTool[] = [
  ...chatTools,
  ...readTools,
  ...waveTools,
  ...taskTools,
  ...tidyTools,
  ...personTools,
  ...goalReadTools,
  ...goalTurnTools,
  ...goalChatTools,
]
