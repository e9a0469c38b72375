import { readFile, writeFile } from 'node:fs/promises'
import { hostname } from 'node:os'
import { unlessMissing } from '../host/files.ts'
import { hostNameFile } from './paths.ts'

export async function keptHostName(home: string): Promise<string | null> {
  return (await unlessMissing(readFile(hostNameFile(home), 'utf8')))?.trim() || null
}

export function keepHostName(home: string, name: string): Promise<void> {
  return writeFile(hostNameFile(home), `${name}\n`, { flush: true })
}

/** A laptop's name changes with its network, so the first one is kept. */
export async function hostName(home: string): Promise<string> {
  const kept = await keptHostName(home)
  if (!kept) await keepHostName(home, hostname())
  return kept ?? hostname()
}
