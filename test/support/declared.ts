import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect } from 'vitest'
import { type Call, createClient, type Transport } from '../../src/client/client.ts'
import { nodeTransport } from '../../src/client/node-transport.ts'

const ajv = new Ajv2020({ validateFormats: false })
let paths: Record<string, object> | undefined

async function declaredPaths(url: string, token: string) {
  const headers = { authorization: `Bearer ${token}` }
  const reply = await nodeTransport({ method: 'GET', url: `${url}/api/openapi.json`, headers, body: null })
  return JSON.parse(reply.body).paths
}

/** A client that holds every reply against the server's own OpenAPI document. A person's must make the first call. */
export function checkedClient({ url, token }: { url: string; token: string }): Call {
  return async (route, input) => {
    const [method, path] = route.split(' ')
    let status = 0
    const transport: Transport = async (request) => {
      const reply = await nodeTransport(request)
      status = reply.status
      return reply
    }
    const output = await createClient({ url, token, transport })(route, input)
    paths ??= await declaredPaths(url, token)
    ajv.validate(paths[path][method.toLowerCase()].responses[status].content['application/json'].schema, output)
    if (ajv.errors) expect.unreachable(`${route} does not answer as it declares: ${ajv.errorsText()}`)
    return output
  }
}
