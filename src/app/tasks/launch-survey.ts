import { inspectRepository, resolveBase } from '../../host/repository.ts'
import { quoted } from '../../rules/prs/feedback.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { Repo } from '../../store/repos.ts'
import { defaultAgentName, installedAgent } from '../agents.ts'
import type { App } from '../app.ts'
import { orRefuse, placeOf } from '../hosting.ts'
import { onHost } from '../nodes/calls.ts'
import { repoNamed, repoSettings } from '../repos.ts'
import { queueHost } from '../waves/host.ts'
import { openSites } from './slots.ts'

const ISSUE_CHARACTERS = 30_000

interface Wanted {
  repo: string
  prompt: string
  agent: string | undefined
  host: string | undefined
  base: string | undefined
}

/** What only a host with the repository and the agent can tell. The task is that host's until it is placed. */
interface Survey {
  host: string
  home: string
  root: string
  base: string
  agent: string
  isShared: boolean
  issue: { title: string; url: string; prompt: string } | null
}

/** A prompt that is only an issue's URL or number stands for that issue. Anyone may have written it, so it is quoted. */
async function issueOf(app: App, repo: Repo, prompt: string): Promise<Survey['issue']> {
  const link = app.hosted.parseLink(prompt.trim())
  const bareNumber = /^#?(\d{1,9})$/.exec(prompt.trim())?.[1]
  const place = link?.kind === 'issue' || bareNumber ? await placeOf(app, repo.path) : null
  if (!place) return null
  const key = link ?? { repo: place.target, number: Number(bareNumber) }
  if (![place.target, place.source].includes(key.repo))
    throw new Refusal('invalid', 'issue_other_repo', { name: repo.name })
  const { title, body, url } = await app.hosted.readIssue({ repo: key.repo, number: key.number })
  const quote = quoted(`${title}\n\n${body}`, ISSUE_CHARACTERS)
  return { title, url, prompt: inWords(text('prompt_from_issue', { number: String(key.number), url, quote })) }
}

async function surveyHere(app: App, wanted: Wanted): Promise<Survey> {
  const { host, home } = app
  const repo = await repoNamed(app, wanted.repo)
  if (repo.host !== host) throw new Refusal('conflict', 'repo_not_on_node', { name: repo.name, host })
  const { name: agent } = await installedAgent(app, wanted.agent ?? (await defaultAgentName(app)))
  const { root } = await inspectRepository(repo.path)
  const issue = await orRefuse(issueOf(app, repo, wanted.prompt))
  const settings = await repoSettings(root)
  const base = wanted.base ?? (await resolveBase(root, settings.base)).base
  return { host, home, root, base, agent, issue, isShared: settings.checkout === 'shared' }
}

/** This node if it can, else another that can, else one whose refusal will say what is missing. */
async function hostFor(app: App, { host, repo, agent }: Wanted): Promise<string> {
  if (host !== undefined) return host
  const sites = await openSites(app, app.store.db)
  const able = sites.filter(({ roots, agents }) => roots.has(repo) && (agent === undefined || agents.includes(agent)))
  return (able.find((site) => site.host === app.host) ?? able[0] ?? (await repoNamed(app, repo))).host
}

const surveyOnHost = onHost('surveyLaunch', surveyHere, hostFor)

export async function surveyLaunch(app: App, wanted: Wanted): Promise<Survey> {
  const survey = await surveyOnHost(app, wanted)
  const host = survey.isShared ? await queueHost(app) : survey.host
  return host === survey.host ? survey : surveyOnHost(app, { ...wanted, host })
}
