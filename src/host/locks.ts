import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'

/** A listing is shared by those who ask within this time, so that a sweep does not read it for each session. */
const listingFreshMs = 250
const heldLock = /^\d+: FLOCK +\w+ +WRITE (\d+) \w+:\w+:(\d+) /gm

let listing: { at: number; holders: Promise<Map<string, number>> } | null = null

/** By inode alone: on overlay and btrfs file systems, the device listed is not the one that `stat` gives. */
async function readHolders(): Promise<Map<string, number>> {
  const locks = await readFile('/proc/locks', 'utf8').catch(() => '')
  return new Map([...locks.matchAll(heldLock)].map(([, pid, inode = '']) => [inode, Number(pid)]))
}

/** It blocks, since a sweep asks for each session and another thread would cost more than the call. */
function inodeOf(path: string): string | null {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino.toString() ?? null
  } catch {
    return null
  }
}

/** The process that holds an exclusive `flock` on a file. Only Linux tells; elsewhere it is always null. */
export async function lockHolder(path: string): Promise<number | null> {
  const inode = inodeOf(path)
  if (inode === null) return null
  if (!listing || Date.now() - listing.at > listingFreshMs) listing = { at: Date.now(), holders: readHolders() }
  return (await listing.holders).get(inode) || null
}
