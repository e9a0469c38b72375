import { chatWords } from './chat.ts'
import { commonWords } from './common.ts'
import { diffWords } from './diff.ts'
import { goalWords } from './goals.ts'
import { inboxWords } from './inbox.ts'
import { launchWords } from './launch.ts'
import { overviewWords } from './overviews.ts'
import { queueWords } from './queue.ts'
import { settingsWords } from './settings.ts'
import { taskWords } from './tasks.ts'
import { terminalWords } from './terminal.ts'

export const japanese = {
  ...chatWords,
  ...commonWords,
  ...diffWords,
  ...goalWords,
  ...inboxWords,
  ...launchWords,
  ...overviewWords,
  ...queueWords,
  ...settingsWords,
  ...taskWords,
  ...terminalWords,
}
