// npm runs this before packing, and in its temporary clone when it installs from a git URL.
import { existsSync, realpathSync } from 'node:fs'
import { basename, join } from 'node:path'
import { ensureBuilt } from './lib/fresh-build.mjs'
import { fail, root, succeeds } from './lib/project.mjs'

const { npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: isPreparingClone } = process.env

/**
 * `npm install --global GIT_URL` leaks --global into the install that it runs in its clone. That links the clone into
 * the prefix, so the package would vanish with the clone. A copy has to take the link's place.
 */
function replaceLinkToClone() {
  const installed = join(prefix, 'lib/node_modules/vigie')
  if (!basename(root).startsWith('git-clone') || !existsSync(installed) || realpathSync(installed) !== root) return
  const inPrefix = ['--global', '--prefix', prefix, '--ignore-scripts']
  // npm would take the link for a package that is up to date.
  const isReplaced =
    succeeds('npm', ['uninstall', ...inPrefix, 'vigie']) &&
    succeeds('npm', ['install', ...inPrefix, '--install-links', root])
  if (!isReplaced) fail('Could not install Vigie globally; retry with --install-links.')
}

ensureBuilt()
if (!isPreparingClone) replaceLinkToClone()
