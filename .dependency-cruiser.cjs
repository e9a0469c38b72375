const API = '^src/app/api\\.ts$'
const TEST = '\\.test\\.tsx?$'
/** What `serve`, `demo`, `doctor` and `inspect` load on demand. The rest of the CLI is a client of the API. */
const CLI_WITH_SERVER = '^src/cli/(serve\\.ts|backup\\.ts|doctor\\.ts|inspect\\.ts|demo/)'

function rule(name, comment, from, to) {
  return { name, comment, severity: 'error', from, to }
}

module.exports = {
  forbidden: [
    rule('rules-are-pure', 'The rules import only rules.', { path: '^src/rules/' }, { pathNot: '^src/rules/' }),
    rule(
      'guard-is-pure',
      'The guard only parses, so that the rules can be given it and the hook can load it.',
      { path: '^src/guard/' },
      { pathNot: ['^src/guard/', 'node_modules/unbash/'] },
    ),
    rule(
      'parts-know-no-app',
      'The parts are joined by app/, and know neither it nor what is above it.',
      { path: '^src/(store|agents|host|forge|notify|manager|settings|languages)/' },
      { path: '^src/(app|server|cli|tui|client|web)/' },
    ),
    rule('app-knows-no-edge', 'The edges call app/.', { path: '^src/app/' }, { path: '^src/(server|cli|tui|web)/' }),
    rule('server-knows-no-client', 'Clients call it.', { path: '^src/server/' }, { path: '^src/(cli|tui|web)/' }),
    rule(
      'clients-know-the-api',
      'The page, the client and the hook know the server by app/api.ts alone.',
      { path: '^src/(web|client|hook)/' },
      { path: '^src/', pathNot: ['^src/$1/', '^src/client/', '^src/guard/', API] },
    ),
    rule(
      'parser-loads-on-demand',
      'Otherwise every hook would pay for loading the shell parser.',
      { path: '^src/(web|client|hook)/' },
      { path: '^src/guard/', pathNot: '^src/guard/shell-tools\\.ts$', dynamic: false },
    ),
    rule(
      'api-is-types',
      'No code of the server may reach a client.',
      {},
      { path: API, dependencyTypesNot: ['type-only'] },
    ),
    rule('page-has-no-node', 'It runs in a browser.', { path: '^src/web/' }, { dependencyTypes: ['core'] }),
    rule(
      'commands-use-the-client',
      'A command reaches the server over HTTP.',
      { path: '^src/(cli|tui)/', pathNot: CLI_WITH_SERVER },
      { path: '^src/(app|server|store|agents|forge|notify|manager)/', pathNot: API },
    ),
    rule(
      'server-loads-on-demand',
      'Otherwise every command would pay for loading the server.',
      { path: '^src/(cli|tui)/', pathNot: CLI_WITH_SERVER },
      { path: CLI_WITH_SERVER, dynamic: false },
    ),
    rule(
      'tui-loads-on-demand',
      'Otherwise every command would pay for loading Ink.',
      { pathNot: '^src/tui/' },
      { path: '^src/tui/', dynamic: false },
    ),
    rule('source-knows-no-test', 'Tests import the source.', {}, { path: '^(test|bench|eval)/' }),
    rule('resolvable', 'Every import names a file or an installed package.', {}, { couldNotResolve: true }),
  ],
  options: {
    exclude: { path: TEST },
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
}
