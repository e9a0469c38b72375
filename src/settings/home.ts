import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'

/** The folder that holds a workspace's state and settings. */
export function vigieHome(env: NodeJS.ProcessEnv): string {
  const userHome = env.HOME || homedir()
  if (env.VIGIE_HOME) return resolve(expandTilde(env.VIGIE_HOME, userHome))
  // The XDG specification says to ignore a relative path.
  if (env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME)) return join(env.XDG_STATE_HOME, 'vigie')
  return join(userHome, '.local', 'state', 'vigie')
}

/** No shell sees a settings file or a service's environment, so nothing else would expand `~/`. */
export function expandTilde(path: string, userHome = homedir()): string {
  return path.startsWith('~/') ? userHome.replace(/\/$/, '') + path.slice(1) : path
}
