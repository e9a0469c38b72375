import type { Work } from '../world/work.ts'
import type { MakeChecker } from './checker.ts'

/** While a certificate stands, the agent had read every acknowledged amendment before it last said it had finished. */
export const certificates: MakeChecker = (world, fail) => {
  const standing = new Map<Work, { at: number; finishedAt: number }>()

  function check(work: Work): void {
    const certificate = standing.get(work)
    if (!certificate) return
    for (const [index, { word, at, isAcknowledged }] of work.amendments.entries()) {
      if (!isAcknowledged || work.withdrawn.has(word)) continue
      const [readAt = Infinity] = work.heard.get(word) ?? []
      // One that never arrived may have given way to a newer one, or have been withdrawn when the task was accepted.
      const mayHaveLapsed = index < work.amendments.length - 1 || (work.triedAt.accept > 0 && at < certificate.at)
      if (readAt === Infinity && mayHaveLapsed) continue
      world.trace.count('checked: amendment under a certificate')
      if (readAt > certificate.finishedAt)
        fail(work, `it is certified, and the agent finished without having read ${word}`)
    }
  }

  return {
    task(work, { certificate }) {
      if (!certificate?.verified) return void standing.delete(work)
      if (standing.get(work)?.at === certificate.at) return
      standing.set(work, { at: certificate.at, finishedAt: work.finishedAt })
      world.trace.note('server: certified', work.id)
      check(work)
    },
    amended: check,
  }
}
