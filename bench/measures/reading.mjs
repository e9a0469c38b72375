import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { root } from '../../scripts/lib/project.mjs'
import { median, rounded } from '../lib/figures.mjs'
import { loadRecordings, readerModule, replayed, transcriptsIn } from '../lib/recordings.mjs'
import { scratchFolder, startProcess } from '../lib/scratch.mjs'
import { withSourceFiles } from '../lib/tool-output.mjs'

const MIB = 1024 * 1024
const SIZE_MIB = 600
/** The file is this much new text, repeated. */
const PART_MIB = 150
const RUNS = 3
/** Ten times the file may cost this much more memory. */
const FLAT_WITHIN = 1.25

/** Whole laps of every recording, as one conversation. */
function* laps(recordings) {
  const positions = recordings.map(({ opening }, index) => (index === 0 ? 0 : opening))
  for (;;) {
    const lap = recordings.flatMap((recording, index) =>
      recording.lines.map(() => replayed(recording, positions[index]++, recordings[0].conversation).text),
    )
    yield lap.join('')
  }
}

function* asWritten(paths) {
  for (;;) for (const path of paths) yield `${readFileSync(path, 'utf8').trimEnd()}\n`
}

/** Returns its size in MiB. */
function writeTranscript(path, texts, sizeMib) {
  do appendFileSync(path, texts.next().value)
  while (statSync(path).size < PART_MIB * MIB)
  const part = readFileSync(path)
  for (let parts = 1; parts < sizeMib / PART_MIB; parts++) appendFileSync(path, part)
  return statSync(path).size / MIB
}

async function read(...args) {
  const result = await json(
    startProcess(process.execPath, [join(root, 'bench/programs/read-file.mjs'), ...args]).stdout,
  )
  if (result.count === 0) throw new Error(`Nothing was read from ${args[0]}.`)
  return result
}

async function compare(name, agent, texts, times) {
  const [path, reader] = [join(scratchFolder(), 'large.jsonl'), await readerModule()]
  const sizeMib = writeTranscript(path, texts, SIZE_MIB * times)
  const [own, plain] = [[], []]
  for (let run = 0; run < Math.ceil(RUNS / times); run++) {
    own.push(await read(path, agent, reader))
    if (times === 1) plain.push(await read(path))
  }
  rmSync(path)

  const middle = (runs, figure) => median(runs.map((run) => run[figure]))
  const costs = [
    { name: `Reading ${name}: CPU`, amount: middle(own, 'cpuMs') / 1000, unit: ' s' },
    { name: `Reading ${name}: memory`, amount: middle(own, 'peakMib'), unit: ' MiB', mostGrowth: FLAT_WITHIN },
  ]
  if (times > 1) return { costs }
  const speed = (runs) => `${rounded(sizeMib / (middle(runs, 'cpuMs') / 1000))} MiB`
  const [ratio, wallRatio] = ['cpuMs', 'wallMs'].map((time) => middle(plain, time) / middle(own, time))
  return {
    measure: `Reading ${name} (mean line ${rounded((sizeMib * MIB) / plain[0].count)} bytes), per CPU second`,
    value: `${speed(own)}, ${ratio.toFixed(1)}× (${wallRatio.toFixed(1)}× by the clock)`,
    baseline: speed(plain),
    target: '≥ 2×',
    isMet: ratio >= 2,
    costs,
  }
}

export async function reading(times, { transcripts }) {
  const rows = []
  for (const [agent, name] of Object.entries({ claude: 'Claude Code', codex: 'Codex' })) {
    const recordings = await loadRecordings(agent)
    rows.push(await compare(`${name}, short lines`, agent, laps(recordings), times))
    rows.push(await compare(`${name}, with tool output`, agent, laps(withSourceFiles(recordings)), times))
    const given = transcripts ? await transcriptsIn(transcripts, agent) : []
    if (given.length > 0) rows.push(await compare(`${name}, real sessions`, agent, asWritten(given), times))
  }
  return rows
}
