import { appendFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { root } from '../../scripts/lib/project.mjs'
import { median, rounded } from '../lib/figures.mjs'
import { loadRecordings, readerModule, replayed } from '../lib/recordings.mjs'
import { scratchFolder, startProcess } from '../lib/scratch.mjs'
import { withSourceFiles } from '../lib/tool-output.mjs'

const MIB = 1024 * 1024
const [SMALL_MIB, LARGE_MIB] = [150, 600]
const RUNS = 3
/** Four times the file may cost this much more memory. */
const FLAT_WITHIN = 1.25

/** Adds whole laps of every recording, as one conversation, until the file is that large. */
function growTo(sizeMib, path, recordings, positions) {
  do {
    const lap = recordings.flatMap((recording, index) =>
      recording.lines.map(() => replayed(recording, positions[index]++, recordings[0].conversation).text),
    )
    appendFileSync(path, lap.join(''))
  } while (statSync(path).size < sizeMib * MIB)
}

async function read(...args) {
  const result = await json(
    startProcess(process.execPath, [join(root, 'bench/programs/read-file.mjs'), ...args]).stdout,
  )
  if (result.count === 0) throw new Error(`Nothing was read from ${args[0]}.`)
  return result
}

async function compare(name, recordings) {
  const [path, reader, [{ agent }]] = [join(scratchFolder(), 'large.jsonl'), await readerModule(), recordings]
  const positions = recordings.map(({ opening }, index) => (index === 0 ? 0 : opening))
  growTo(SMALL_MIB, path, recordings, positions)
  const small = await read(path, agent, reader)
  growTo(LARGE_MIB, path, recordings, positions)
  const [own, plain] = [[], []]
  for (let run = 0; run < RUNS; run++) {
    own.push(await read(path, agent, reader))
    plain.push(await read(path))
  }
  const lineBytes = statSync(path).size / plain[0].count
  rmSync(path)

  const middle = (runs, figure) => median(runs.map((run) => run[figure]))
  const speed = (runs) => LARGE_MIB / (middle(runs, 'cpuMs') / 1000)
  const ratio = speed(own) / speed(plain)
  const wallRatio = middle(plain, 'wallMs') / middle(own, 'wallMs')
  return [
    {
      measure: `Reading ${name} (mean line ${rounded(lineBytes)} bytes), per CPU second`,
      value: `${rounded(speed(own))} MiB, ${ratio.toFixed(1)}× (${wallRatio.toFixed(1)}× by the clock)`,
      baseline: `${rounded(speed(plain))} MiB`,
      target: '≥ 2×',
      isMet: ratio >= 2,
    },
    {
      measure: `Its peak memory, at ${SMALL_MIB} and ${LARGE_MIB} MiB`,
      value: `${rounded(small.peakMib)} and ${rounded(middle(own, 'peakMib'))} MiB`,
      baseline: `${rounded(middle(plain, 'peakMib'))} MiB`,
      target: 'flat',
      isMet: middle(own, 'peakMib') <= small.peakMib * FLAT_WITHIN,
    },
  ]
}

export async function reading() {
  const rows = []
  for (const [agent, name] of Object.entries({ claude: 'Claude Code', codex: 'Codex' })) {
    const recordings = await loadRecordings(agent)
    rows.push(...(await compare(`${name}, short lines`, recordings)))
    rows.push(...(await compare(`${name}, with tool output`, withSourceFiles(recordings))))
  }
  return rows
}
