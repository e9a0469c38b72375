/** Null stands for a folder that the line does not spell out. */
export type Folder = string | null

/** Null when the word depends on something that the line does not say. */
export function pathFrom(folder: Folder, word: string): string | null {
  if (/[$`]|^~/.test(word) || (folder === null && !word.startsWith('/'))) return null
  const parts: string[] = []
  for (const part of (word.startsWith('/') ? word : `${folder}/${word}`).split('/')) {
    if (part === '..') parts.pop()
    else if (part && part !== '.') parts.push(part)
  }
  return `/${parts.join('/')}`
}

export function folderAfter([program, ...args]: string[], folder: Folder): Folder {
  if (program === 'popd') return null
  if (program !== 'cd' && program !== 'pushd') return folder
  const target = args.find((arg) => !/^-[-LPe]/.test(arg))
  return target === undefined || target === '-' ? null : pathFrom(folder, target)
}

export function isInside(folder: string, path: string): boolean {
  return `${path}/`.startsWith(folder === '/' ? folder : `${folder}/`)
}
