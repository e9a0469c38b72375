/** All that a client may know of the server: types, and no code. */
import type * as z from 'zod'
import type { operations } from './operations/index.ts'

type Operations = typeof operations

export type Api = {
  [Route in keyof Operations]: {
    input: z.input<Operations[Route]['input']>
    output: z.output<Operations[Route]['output']>
  }
}

export type { ReplyNews } from './chat/live.ts'
export type { AskView, InboxView } from './views/ask-schemas.ts'
export type { ChatView, EntryView, ProposalView } from './views/chat-schemas.ts'
export type { DiffView } from './views/completion-schemas.ts'
export type { GoalDetailView, GoalTaskView, GoalView, WorkLogEntryView } from './views/goal-schemas.ts'
export type { ManagerView } from './views/manager.ts'
export type { MessageView } from './views/message-schemas.ts'
export type { JournalEntryView, TaskDetailView, TaskView } from './views/task-schemas.ts'
export type { QueueView, TicketView, WaveView } from './views/wave-schemas.ts'
export type { RepoView, WorkspaceView } from './views/workspace-schemas.ts'
