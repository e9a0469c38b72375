import { join } from 'node:path'

export function sessionName(taskId: string): string {
  return `vigie-${taskId}`
}

export function sessionFolder(home: string, taskId: string): string {
  return join(home, 'sessions', taskId)
}

export function binFolder(home: string): string {
  return join(home, 'bin')
}

export function spoolFolder(home: string): string {
  return join(home, 'spool')
}

export function worktreePath(home: string, folder: string): string {
  return join(home, 'worktrees', folder)
}

export function hostNameFile(home: string): string {
  return join(home, 'host')
}

export function filesFolder(home: string): string {
  return join(home, 'files')
}

export function deliveredFilePath(home: string, sha256: string): string {
  return join(filesFolder(home), sha256)
}
