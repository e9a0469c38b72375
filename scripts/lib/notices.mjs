import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { readJson, root } from './project.mjs'

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i

function noticeOf(folder) {
  const { name, version, license } = readJson(folder, 'package.json')
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && LEGAL_FILE.test(file.name),
  )
  const texts = files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim())
  return [`${name} ${version} (${license})`, ...texts].join('\n\n')
}

/** The licences of the packages that these bundled files come from. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []))
  const notices = [...folders].map((folder) => noticeOf(resolve(root, folder))).sort()
  return `${['Vigie bundles the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`
}
