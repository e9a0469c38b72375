import { hasProcess, type Task } from '../../../rules/tasks/task.ts'
import { withoutSecrets } from '../../../rules/text/secrets.ts'
import { verbatim } from '../../../rules/text/text.ts'
import { inWords } from '../../../rules/text/words.ts'
import type { App } from '../../app.ts'
import { sessionName } from '../../paths.ts'
import { lastLines } from '../../sensors/sessions.ts'

/** The end of the agent's terminal, where a question asked in plain text would be. */
export async function screenOf(app: App, task: Task): Promise<string | null> {
  const screen = hasProcess(task) ? await app.tmux.screen(sessionName(task.id)).catch(() => null) : null
  return screen && inWords(withoutSecrets(verbatim(lastLines(screen))))
}
