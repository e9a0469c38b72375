import { existsSync } from 'node:fs'
import { appendFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import type { TaskDetailView } from '../../src/app/api.ts'
import { startGitHub } from '../support/github/index.ts'
import type { RepoOptions } from '../support/github/model.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startVigie } from '../support/vigie.ts'

export const APP = 'acme/app'
export const FINISH = 'vigie report finish Greeted'

export const commit = (name: string) => `echo ${name} > ${name} && git add ${name} && git commit -qm 'Add ${name}'`

interface Setup extends RepoOptions {
  /** The repository's .vigie.yaml. */
  settings?: string
  fork?: string
  noToken?: boolean
  webhookSecret?: string
  timings?: Record<string, string>
}

/** The built server, whose repository `app` is acme/app, or a fork of it, on the GitHub double. */
export async function startHosted({ settings, fork, noToken, webhookSecret, timings, ...options }: Setup = {}) {
  const github = await startGitHub(scratchFolder())
  onTestFinished(github.close)
  const vigie = await startVigie({
    config: {
      github: { ...github.settings, webhookSecret },
      agents: { worker: { command: ['bash', '-c', `${commit('a')} && ${FINISH}; cat`] } },
      timings: { prsEvery: '1s', idleAfter: '300ms', ...timings },
    },
    env: noToken ? {} : github.env,
    repo: settings ? { files: { '.vigie.yaml': settings } } : {},
  })
  const bare = github.host(vigie.repo, fork ?? APP, { ...options, forkOf: fork && APP })

  /** The agent runs that script, and meanwhile each one given to `act`. */
  async function launch(script = 'true') {
    const steps = `"${vigie.folder}/steps-$VIGIE_TASK"`
    const obey = `mkfifo ${steps}; while IFS= read -r step; do (eval "$step") </dev/null >/dev/null; done <> ${steps}`
    return (await vigie.launch({ title: 'Greet', prompt: `${script}\n(${obey}) &` })).id
  }

  async function act(id: string, script: string) {
    const steps = join(vigie.folder, `steps-${id}`)
    await expect.poll(() => existsSync(steps)).toBe(true)
    await appendFile(steps, `${script}\n`)
  }

  /** Waits for the merge ask of a certified head. */
  function offered(id: string, pr: object = {}): Promise<TaskDetailView> {
    return vigie.until(id, { asks: [{ kind: 'merge' }], prs: [{ state: 'open', certified: true, ...pr }] })
  }

  /** Waits until the task's first PR has been read twice more. */
  async function twoRounds(id: string) {
    const times = new Set<string>()
    await expect.poll(async () => times.add((await vigie.task(id)).prs[0].checkedAt).size).toBeGreaterThan(2)
  }

  const published = async (script = commit('a')) => offered(await launch(`${script} && ${FINISH}`))

  return { vigie, github, bare, launch, act, offered, published, twoRounds }
}

export const saying = (words: string) => expect.stringContaining(words)
