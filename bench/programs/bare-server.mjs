// The least that a Node server can do: answer at once, and name a watched file when it changes.
import { watch } from 'node:fs'
import { createServer } from 'node:http'

const listeners = new Set()
for (const path of process.argv.slice(2)) {
  watch(path, () => {
    for (const response of listeners) response.write(`data: ${JSON.stringify({ path })}\n\n`)
  })
}

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  if (request.url !== '/api/events') return request.resume().on('end', () => response.end('{}'))
  listeners.add(response.on('close', () => listeners.delete(response)))
  response.flushHeaders()
})
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`))
