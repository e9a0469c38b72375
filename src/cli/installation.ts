import { fileURLToPath } from 'node:url'

/** The build puts every program and chunk side by side, so this holds from whichever one it lands in. */
function built(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url))
}

export const programs = { cli: [process.execPath, built('vigie.js')], hook: [process.execPath, built('hook.js')] }
export const demoAgent = [process.execPath, built('demo-agent.mjs')]
export const pageFolder = built('web')
