import type { Act } from './act.ts'
import { hasOption, optionValues, readArguments } from './arguments.ts'

interface ApiCall {
  method: string
  urls: string[]
  /** Each a `name=value` or a JSON document. */
  body: string[]
}

const cliFields = '-f --raw-field -F --field'
const cliOptions = `${cliFields} -X --method -H --header -q --jq -t --template -p --preview --input --hostname --cache`
const curlData = '-d --data --data-raw --data-binary --data-urlencode --json -F --form'
const curlOptions = `${curlData} -X --request --url -H --header -u --user -o --output -w --write-out -A -b -e -m -x`
const mergeMutation = /\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeRequestAccept)\s*\(/

/** A direct call to a forge's API. */
export function apiAct(program: string, args: string[], input: string | null, base: string): Act | null {
  const isCli = program === 'gh' || program === 'glab'
  const call = isCli ? cliCall(args, input) : program === 'curl' ? curlCall(args, input) : null
  return call?.urls.map((url) => callAct(call, `/${url.replace(/\?.*/s, '')}`, base)).find(Boolean) ?? null
}

export function cliCall(args: string[], input: string | null): ApiCall | null {
  const parsed = readArguments(args, `${cliOptions} -R --repo`)
  const [subcommand, ...urls] = parsed.operands
  if (subcommand !== 'api' || hasOption(parsed, '--help -h')) return null
  const fields = optionValues(parsed, cliFields).map((field) => field.replace(/=@-$/, () => `=${input ?? ''}`))
  const body = hasOption(parsed, '--input') ? [...fields, input ?? ''] : fields
  return { method: optionValues(parsed, '-X --method').at(-1) ?? (body.length > 0 ? 'POST' : 'GET'), urls, body }
}

function curlCall(args: string[], input: string | null): ApiCall | null {
  const parsed = readArguments(args, curlOptions)
  if (hasOption(parsed, '--help -h')) return null
  const body = optionValues(parsed, curlData).map((data) => (data === '@-' ? (input ?? '') : data))
  const implied = body.length > 0 && !hasOption(parsed, '-G --get') ? 'POST' : 'GET'
  const urls = [...parsed.operands, ...parsed.trailing, ...optionValues(parsed, '--url')]
  return { method: optionValues(parsed, '-X --request').at(-1) ?? implied, urls, body }
}

function callAct({ method, body }: ApiCall, path: string, base: string): Act | null {
  switch (method.toUpperCase()) {
    case 'PUT':
      return /\/(pulls|merge_requests)\/[^/]+\/merge\/?$/.test(path) ? 'merge' : null
    case 'PATCH':
      return path.endsWith(`/git/refs/heads/${base}`) ? 'merge' : null
    case 'POST':
      if (path.endsWith('/graphql')) return isMergeMutation(field(body, 'query') ?? '') ? 'merge' : null
      if (/\/repos\/.+\/merges$/.test(path)) return (field(body, 'base') ?? base) === base ? 'merge' : null
      return /\/repos\/.+\/(deployments|releases)$/.test(path) ? 'deploy' : null
    default:
      return null
  }
}

function isMergeMutation(query: string): boolean {
  const code = query.replace(/""".*?"""|"(?:[^"\\]|\\.){0,65536}"|#[^\n]*/gs, '')
  return /\bmutation\b/.test(code) && mergeMutation.test(code)
}

function field(body: string[], name: string): string | undefined {
  const values = body.map((item) => (item.startsWith(`${name}=`) ? item.slice(name.length + 1) : jsonField(item, name)))
  return values.find((value) => value !== undefined)
}

function jsonField(document: string, name: string): string | undefined {
  try {
    const value: unknown = JSON.parse(document.replace(/[\n\t]/g, ' '))[name]
    return typeof value === 'string' ? value : undefined
  } catch {
    return undefined
  }
}
