import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { dist } from '../../scripts/lib/project.mjs'
import { rounded } from '../lib/figures.mjs'

/** index.html names its script, and preloads all that the script imports at once. */
export function page() {
  const scripts = readFileSync(join(dist, 'web/index.html'), 'utf8').match(/\/assets\/[^"]+\.js(?=")/g)
  const kb = scripts.reduce((sum, path) => sum + gzipSync(readFileSync(join(dist, 'web', path))).length, 0) / 1000
  return [
    { measure: 'First page’s JavaScript, gzipped', value: `${rounded(kb)} kB`, target: '≤ 150 kB', isMet: kb <= 150 },
  ]
}
