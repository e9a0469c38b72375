import { lstat, mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Refusal } from '../../rules/refusal.ts'
import { canonicalPath, unlessMissing } from '../files.ts'

/** A link could lead a write out of the repository. */
async function plainFile(root: string, path: string): Promise<string> {
  const file = join(root, path)
  const isPlain = (await unlessMissing(lstat(file)))?.isFile() ?? true
  if (!isPlain || (await canonicalPath(file)) !== file) throw new Refusal('conflict', 'shared_not_a_file', { path })
  return file
}

/** A missing file is empty. */
export async function readText(root: string, path: string): Promise<string> {
  return (await unlessMissing(readFile(await plainFile(root, path), 'utf8'))) ?? ''
}

export async function writeText(root: string, path: string, words: string, how: 'append' | 'replace'): Promise<void> {
  const file = await plainFile(root, path)
  try {
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, words, { flag: how === 'append' ? 'a' : 'w', flush: true })
  } catch (error) {
    throw new Refusal('conflict', 'shared_unwritable', { path, reason: (error as NodeJS.ErrnoException).code ?? '' })
  }
}
