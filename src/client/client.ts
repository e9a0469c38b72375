import type { Api } from '../app/api.ts'

export class ApiError extends Error {
  /** 0 when the server could not be reached. */
  readonly status: number
  readonly code: string

  constructor(status: number, code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }
}

export interface HttpRequest {
  method: string
  url: string
  headers: Record<string, string>
  body: string | null
}

export type Transport = (request: HttpRequest) => Promise<{ status: number; body: string }>

interface ClientOptions {
  url: string
  /** Left out on the page, which has its cookie. */
  token?: string
  headers?: Record<string, string>
  transport?: Transport
}

/** The path's parameters, the query and the body are all given in one object. */
export type Call = <Route extends keyof Api>(route: Route, input?: Api[Route]['input']) => Promise<Api[Route]['output']>

const viaFetch: Transport = async ({ url, ...request }) => {
  const response = await fetch(url, request)
  return { status: response.status, body: await response.text() }
}

function requestFor(route: string, input: object): Pick<HttpRequest, 'method' | 'url' | 'body'> {
  const [method = 'GET', template = ''] = route.split(' ')
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined))
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = encodeURIComponent(String(rest.get(name)))
    rest.delete(name)
    return value
  })
  if (method === 'POST') return { method, url: path, body: JSON.stringify(Object.fromEntries(rest)) }
  const query = new URLSearchParams([...rest].map(([name, value]) => [name, String(value)])).toString()
  return { method, url: query ? `${path}?${query}` : path, body: null }
}

function parsed(status: number, body: string): ReturnType<typeof JSON.parse> {
  try {
    return JSON.parse(body)
  } catch {
    throw new ApiError(status, 'not_vigie', `Something other than Vigie answered, with status ${status}.`)
  }
}

/** `vigie` cannot start a server that is on another machine, or behind a proxy. */
function whyUnreachable(url: string, { message }: Error): string {
  if (isLocal(url)) return 'Vigie is not running; start it with `vigie`.'
  return `Vigie did not answer at ${url} (${message.trim()}); check the address, and that it runs there.`
}

export function isLocal(url: string): boolean {
  return /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])([:/]|$)/.test(url)
}

export function createClient({ url, token, headers = {}, transport = viaFetch }: ClientOptions): Call {
  const authorization: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {}
  return async (route, input) => {
    const request = requestFor(route, input ?? {})
    const allHeaders = { 'content-type': 'application/json', ...authorization, ...headers }
    const { status, body } = await transport({ ...request, url: url + request.url, headers: allHeaders }).catch(
      (error: Error) => {
        throw new ApiError(0, 'unreachable', whyUnreachable(url, error))
      },
    )
    const reply = parsed(status, body)
    if (status < 400) return reply
    throw new ApiError(status, reply?.error?.code ?? 'unknown', reply?.error?.message ?? `Status ${status}.`)
  }
}
