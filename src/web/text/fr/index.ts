import { chat } from './chat.ts'
import { goalWords } from './goals.ts'
import { mainWords } from './main.ts'
import { overviewWords } from './overviews.ts'
import { queueWords } from './queue.ts'
import { settingsWords } from './settings.ts'

export const french = { chat, ...goalWords, ...mainWords, ...overviewWords, ...queueWords, ...settingsWords }
