import { lstat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { Refusal } from '../../rules/refusal.ts'
import { canonicalPath, unlessMissing } from '../files.ts'
import { askGit, git, records } from '../git.ts'
import { LITERAL, nulSeparated } from './changes.ts'

export function isWithin(root: string, path: string): boolean {
  return path === root || path.startsWith(root.endsWith('/') ? root : `${root}/`)
}

/** As git names them. A link is a file like any other, but one on the way to a file is followed. */
export async function pathsInRepository(root: string, from: string, written: string[]): Promise<string[]> {
  const parents = new Map<string, string>()
  const paths = new Set<string>()
  for (const path of written) {
    const absolute = resolve(from, path)
    const parent = parents.get(dirname(absolute)) ?? (await canonicalPath(dirname(absolute)))
    parents.set(dirname(absolute), parent)
    const inside = relative(root, join(parent, basename(absolute)))
    const parts = inside.split('/')
    if (parts[0] === '..' || isAbsolute(inside)) throw new Refusal('invalid', 'ticket_path_outside', { path, root })
    if (parts.some((part) => part.toLowerCase() === '.git'))
      throw new Refusal('invalid', 'ticket_path_in_git', { path })
    paths.add(inside || '.')
  }
  return [...paths]
}

/** A folder is no file, unless it is a submodule, or has taken the place of a file that is thus deleted. */
export async function requireFiles(root: string, paths: string[]): Promise<void> {
  const found = await Promise.all(paths.map((path) => unlessMissing(lstat(join(root, path)))))
  for (const path of paths.filter((_, index) => found[index]?.isDirectory())) {
    const [entry = ''] = records(await git(root, ['ls-tree', '-z', 'HEAD', '--', path], { env: LITERAL }))
    if (path === '.' || !/^\d+ (blob|commit) /.test(entry))
      throw new Refusal('invalid', 'ticket_path_is_folder', { path })
  }
}

export async function ignoredAmong(root: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  // The leading dot keeps a name that starts with a colon from being read as a pattern.
  const input = nulSeparated(paths.map((path) => `./${path}`))
  const ignored = await askGit(root, ['check-ignore', '--no-index', '-z', '--stdin'], { input })
  return records(ignored).map((path) => path.slice(2))
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path)
  return parent === '.' ? [] : [parent, ...foldersAbove(parent)]
}

/** What writing these paths would destroy with no diff to show it: files that git overlooks, or in a folder's place. */
export async function hiddenInTheWay(root: string, paths: string[]): Promise<string[]> {
  const listed = new Set(paths)
  const overlooked = records(await git(root, ['ls-files', '-v', '-z']))
    .filter((entry) => /^[a-zS] /.test(entry) && listed.has(entry.slice(2)))
    .map((entry) => entry.slice(2))
  const above = [...new Set(paths.flatMap(foldersAbove))].filter((path) => !listed.has(path))
  const found = await Promise.all(above.map((path) => unlessMissing(lstat(join(root, path)))))
  return [...overlooked, ...above.filter((_, index) => found[index]?.isDirectory() === false)]
}
