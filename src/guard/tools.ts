import type { Act } from './act.ts'
import { type Arguments, hasOption, isHelpOrDryRun, readArguments, startsWithWords } from './arguments.ts'

interface Tool {
  /** Subcommands, with commas between them. `*` stands for the tool whatever follows. */
  deploy?: string
  merge?: string
  /** For a deployment that no subcommand announces. */
  deploysIf?: (args: Arguments) => boolean
  /** Options that make it harmless, beside `--help` and `--dry-run`. */
  unless?: string
  /** Options whose value might be taken for a subcommand or an option. */
  valued?: string
}

/** By program. Several names of one tool have spaces between them. */
const table: Record<string, Tool> = {
  // Forges
  gh: {
    merge: 'pr merge',
    deploy: 'release create, release new, release upload',
    unless: '--disable-auto',
    valued: '-R --repo -b --body -t --subject --title -n --notes',
  },
  glab: { merge: 'mr merge, mr accept', deploy: 'release create', valued: '-R --repo -m --message' },

  // Hosting
  'vercel vc': {
    deploy: 'deploy, redeploy, promote, rollback',
    deploysIf: isVercelDeployment,
    unless: '--version -v',
    valued: '-t --token -S --scope --cwd -A --local-config -e --env -b --build-env -m --meta --target --regions',
  },
  'netlify ntl': { deploy: 'deploy' },
  'fly flyctl': { deploy: 'deploy, launch', unless: '--build-only --no-deploy', valued: '-a --app' },
  wrangler: { deploy: 'deploy, publish, rollback, pages deploy, pages publish, versions deploy' },
  firebase: { deploy: 'deploy, hosting:channel:deploy, hosting:clone' },
  heroku: { deploy: 'container:release, pipelines:promote, releases:rollback, rollback' },
  railway: { deploy: 'up, deploy, redeploy' },
  supabase: { deploy: 'functions deploy, db push', unless: '--local' },
  kamal: { deploy: 'deploy, redeploy, rollback, setup' },
  eas: { deploy: 'deploy, submit, update' },
  'gh-pages': { deploy: '*', unless: '--version -V --no-push' },
  mkdocs: { deploy: 'gh-deploy' },

  // Clusters
  'kubectl oc': {
    deploy:
      'apply, create, replace, patch, delete, scale, set image, set env, rollout restart, rollout undo, rollout resume',
    unless: '--local',
    valued: '-n --namespace --context -f -l -o',
  },
  helm: { deploy: 'install, upgrade, rollback, uninstall, push', valued: '-n --namespace --kube-context -f' },
  helmfile: { deploy: 'apply, sync, destroy' },
  argocd: { deploy: 'app sync, app rollback' },
  skaffold: { deploy: 'run, deploy' },

  // Infrastructure
  'terraform tofu': { deploy: 'apply, destroy' },
  terragrunt: { deploy: 'apply, destroy, run apply, run destroy, run-all apply, run-all destroy' },
  pulumi: { deploy: 'up, update, destroy', unless: '--preview-only', valued: '-s --stack -C --cwd' },
  'cdk cdktf': { deploy: 'deploy, destroy' },
  sam: { deploy: 'deploy, sync, delete', unless: '--no-execute-changeset' },
  'serverless sls sst': { deploy: 'deploy, remove, rollback' },
  gcloud: {
    deploy: 'app deploy, run deploy, run jobs deploy, run services replace, functions deploy, deploy releases create',
  },
  aws: {
    deploy:
      'cloudformation deploy, cloudformation create-stack, cloudformation update-stack, deploy create-deployment, ' +
      'ecs update-service, lambda update-function-code',
    unless: '--no-execute-changeset',
  },
  az: {
    deploy: 'webapp up, webapp deploy, containerapp up, deployment group create, deployment sub create',
    unless: '--what-if',
  },
  azd: { deploy: 'up, deploy' },
  eb: { deploy: 'deploy' },

  // Registries
  'npm pnpm bun': { deploy: 'publish, unpublish', valued: '--workspace --filter' },
  yarn: { deploy: 'publish, npm publish' },
  'lerna changeset jsr deno vsce poetry uv hatch flit pdm': { deploy: 'publish' },
  'semantic-release release-it': { deploy: '*', unless: '-d --version -v' },
  cargo: { deploy: 'publish', unless: '-n', valued: '-p --package' },
  gem: { deploy: 'push' },
  twine: { deploy: 'upload' },
  dotnet: { deploy: 'nuget push' },
  'mvn mvnw': { deploysIf: ({ operands }) => operands.includes('deploy'), valued: '-P -D -f' },
  'gradle gradlew': { deploysIf: ({ operands }) => operands.includes('publish'), valued: '-P -D -x', unless: '-m' },
  goreleaser: { deploy: 'release', unless: '--snapshot' },
  'docker podman': {
    deploy: 'push, image push, manifest push, compose push, stack deploy',
    deploysIf: (args) => /^build/.test(args.operands[0] ?? '') && hasOption(args, '--push'),
    valued: '-H --host -c --context',
  },
}

/** Reads that look like a guarded subcommand. */
const reads = ['help', 'deploy list', 'apply view-last-applied', 'promote status', 'rollback status']

const tools = new Map(
  Object.entries(table).flatMap(([names, tool]) => names.split(' ').map((name) => [name, tool] as const)),
)

export function toolAct(program: string, args: string[]): Act | null {
  const tool = tools.get(program)
  if (!tool) return null
  const parsed = readArguments(args, tool.valued)
  if (isHelpOrDryRun(parsed) || hasOption(parsed, tool.unless ?? '')) return null
  if (reads.some((read) => `${parsed.operands.join(' ')} `.startsWith(`${read} `))) return null
  if (program === 'aws' && parsed.operands.at(-1) === 'help') return null

  const subcommand = program === 'gcloud' ? args.filter((arg) => arg !== 'alpha' && arg !== 'beta') : args
  const runs = (list: string | undefined): boolean =>
    list === '*' ||
    (list?.split(', ') ?? []).some((words) => startsWithWords(subcommand, words.split(' '), tool.valued))
  if (runs(tool.merge)) return 'merge'
  return runs(tool.deploy) || tool.deploysIf?.(parsed) ? 'deploy' : null
}

/** Without a subcommand, Vercel deploys the current folder or the one named. */
function isVercelDeployment(args: Arguments): boolean {
  const [first] = args.operands
  if (first === undefined || /^\.|\//.test(first)) return true
  return hasOption(args, '--prod') && !['build', 'env', 'inspect', 'list', 'logs', 'ls', 'pull'].includes(first)
}
