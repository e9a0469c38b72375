import { lstat, readFile, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'

/** Null when the path is not there. Any other error is thrown, so that it is never taken for absence. */
export async function unlessMissing<Result>(reading: Promise<Result>): Promise<Result | null> {
  try {
    return await reading
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ENOTDIR') return null
    throw error
  }
}

export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(lstat(path))) !== null
}

export async function isFolder(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path)))?.isDirectory() ?? false
}

export async function readLine(path: string): Promise<string | null> {
  return (await unlessMissing(readFile(path, 'utf8')))?.trimEnd() ?? null
}

/** The real path, even of something that is not there. */
export async function canonicalPath(path: string): Promise<string> {
  const absolute = resolve(path)
  return (await unlessMissing(realpath(absolute))) ?? join(await canonicalPath(dirname(absolute)), basename(absolute))
}

/** Some paths for a sentence. */
export function listPaths(paths: string[]): string {
  const shown = paths.slice(0, 10).join(', ')
  return paths.length > 10 ? `${shown}, …` : shown
}
