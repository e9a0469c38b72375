import { fail, readJson, root, succeeds } from './project.mjs'

function isInstalled(folder, path, version) {
  try {
    return readJson(folder, path, 'package.json').version === version
  } catch {
    return false
  }
}

/** Optional packages are other systems' binaries, for the most part. */
function matchesLock(folder) {
  const locked = Object.entries(readJson(folder, 'package-lock.json').packages)
  return locked.every(([path, { version, optional }]) => !path || optional || isInstalled(folder, path, version))
}

/** Installs what a folder's lock file names, unless it is all there. */
export function installPackages(what = 'Vigie’s packages', folder = root) {
  if (matchesLock(folder)) return
  console.error(`Installing ${what}…`)
  // Each flag undoes a setting that the calling npm may have passed down, such as --global or --silent.
  const here = ['--prefix', folder, '--global=false', '--location=project', '--dry-run=false', '--loglevel=error']
  const whole = ['--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund']
  if (!succeeds('npm', ['ci', ...here, ...whole])) fail(`Could not install ${what}; mend what npm reports, then retry.`)
}
