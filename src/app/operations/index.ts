import { adoptionOperations } from './adoption.ts'
import { askOperations } from './asks.ts'
import { calendarOperations } from './calendar.ts'
import { chatOperations } from './chat.ts'
import { feedbackOperations } from './feedback.ts'
import { goalOperations } from './goals.ts'
import { instructionOperations } from './instructions.ts'
import { managerOperations } from './manager.ts'
import { nodeOperations } from './nodes.ts'
import { noticeOperations } from './notices.ts'
import type { Operation } from './operation.ts'
import { peopleOperations } from './people.ts'
import { reportOperations } from './reports.ts'
import { statsOperations } from './stats.ts'
import { steeringOperations } from './steering.ts'
import { taskOperations } from './tasks.ts'
import { ticketTools } from './ticket-tools.ts'
import { waveOperations } from './waves.ts'
import { workspaceOperations } from './workspace.ts'

/** Every operation, by its route. */
export const operations = {
  ...workspaceOperations,
  ...taskOperations,
  ...steeringOperations,
  ...instructionOperations,
  ...askOperations,
  ...chatOperations,
  ...managerOperations,
  ...goalOperations,
  ...adoptionOperations,
  ...reportOperations,
  ...ticketTools,
  ...waveOperations,
  ...noticeOperations,
  ...nodeOperations,
  ...peopleOperations,
  ...feedbackOperations,
  ...calendarOperations,
  ...statsOperations,
}

export const routes: { method: string; path: string; declared: Operation }[] = Object.entries<Operation>(
  operations,
).map(([route, declared]) => {
  const [method = '', path = ''] = route.split(' ')
  return { method, path, declared }
})

/** The agents' tools. */
export const tools: Operation[] = routes.map(({ declared }) => declared).filter(({ access }) => access === 'task')
