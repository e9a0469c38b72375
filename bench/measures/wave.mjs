import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { median, rounded } from '../lib/figures.mjs'
import { call, createWorkspace, startVigie } from '../lib/servers.mjs'

const FOLDERS = 500
const FILES_IN_FOLDER = 100
const TICKETS = 8
const FILES_IN_TICKET = 3
const RUNS = 7

function makeRepository(root, git) {
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(root, `part-${folder}`), { recursive: true })
    for (let file = 0; file < FILES_IN_FOLDER; file++)
      writeFileSync(join(root, `part-${folder}/file-${file}.txt`), `File ${file}\n`)
  }
  writeFileSync(join(root, '.vigie.yaml'), 'checkout: shared\n')
  git('init', '--quiet')
  for (const setting of ['user.name Bench', 'user.email bench@example.com', 'gc.auto 0'])
    git('config', ...setting.split(' '))
  git('add', '--all')
  git('commit', '--quiet', '--message', 'First commit')
}

/** Changes some files for each ticket, and returns their paths. */
function edit(root, tickets) {
  return Array.from({ length: tickets }, (_, ticket) => {
    const paths = Array.from({ length: FILES_IN_TICKET }, (_, file) => `part-${ticket * 6 + file}/file-${file}.txt`)
    for (const path of paths) appendFileSync(join(root, path), 'One more line\n')
    return paths
  })
}

async function timed(work) {
  const startedAt = performance.now()
  await work()
  return performance.now() - startedAt
}

export async function wave(times) {
  const tickets = TICKETS * times
  const workspace = createWorkspace(() => ({ waves: { endOfDay: 'off' } }))
  const root = join(workspace.folder, 'game')
  const git = (...args) => execFileSync('git', args, { cwd: root, env: workspace.env })
  makeRepository(root, git)
  const vigie = await startVigie(workspace)
  await call(vigie, '/api/repos', { path: root })

  async function runWave() {
    const { waves } = await call(vigie, '/api/waves', { trigger: 'end-of-day' })
    const committed = waves.flatMap(({ verdicts }) => verdicts).filter(({ verdict }) => verdict === 'committed')
    if (committed.length !== tickets) throw new Error(`The wave made ${committed.length} commits.`)
  }

  function commitPlainly(edited) {
    for (const paths of edited) {
      git('add', '--', ...paths)
      git('commit', '--quiet', '--message', 'Add a line')
    }
  }

  const [own, plain] = [[], []]
  for (let run = 0; run < Math.ceil(RUNS / times); run++) {
    for (const paths of edit(root, tickets)) await call(vigie, '/api/tickets', { paths, message: 'Add a line' })
    own.push(await timed(runWave))
    const edited = edit(root, tickets)
    plain.push(await timed(() => commitPlainly(edited)))
  }
  const ratio = median(own) / median(plain)
  return [
    {
      measure: 'A wave of 8 tickets, in 50,000 files',
      value: `${rounded(median(own))} ms, ${ratio.toFixed(1)}×`,
      baseline: `${rounded(median(plain))} ms`,
      target: '≤ 3×',
      isMet: ratio <= 3,
      costs: [{ name: 'Committing the tickets', amount: median(own), unit: ' ms' }],
    },
  ]
}
