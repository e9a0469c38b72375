import { describe, expect, test } from 'vitest'
import type { Forge, PrAddress } from '../../src/forge/forge.ts'
import type { TextCode } from '../../src/rules/text/text.ts'

/** A PR whose branch has no commit yet, and the ways in which people act on it behind Vigie's back. */
export interface ForgeRig {
  forge: Forge
  pr: PrAddress
  /** The forges word it differently, since GitHub does not name the files. */
  conflictCode: TextCode
  /** Both return the new commit. */
  commitOnBranch(file: string, content: string): string
  commitOnBase(file: string, content: string): string
  mergeByHand(way: 'merge' | 'squash' | 'rebase'): void
  deleteBranch(): void
  baseHead(): string
  fileOnBase(file: string): string
}

/** What every forge must do. */
export function forgeContract(name: string, makeRig: () => ForgeRig | Promise<ForgeRig>): void {
  describe(`${name}, as a forge`, () => {
    test('follows an open PR’s head', async () => {
      const { forge, pr, commitOnBranch } = await makeRig()
      const first = commitOnBranch('a', 'a')
      expect(await forge.read(pr, first)).toEqual({ state: 'open', head: first })
      const second = commitOnBranch('b', 'b')
      expect(await forge.read(pr, first)).toEqual({ state: 'open', head: second })
    })

    test('merges once, however often it is asked', async () => {
      const { forge, pr, commitOnBranch, commitOnBase, baseHead, fileOnBase } = await makeRig()
      const head = commitOnBranch('a', 'ours')
      commitOnBase('b', 'theirs')
      const outcomes = await Promise.all([forge.merge(pr, head, '--title'), forge.merge(pr, head, '--title')])
      const commit = baseHead()
      commitOnBase('c', 'later')
      outcomes.push(await forge.merge(pr, head, '--title'))
      expect(outcomes).toEqual(Array(3).fill({ merged: true, commit }))
      expect([fileOnBase('a'), fileOnBase('b')]).toEqual(['ours', 'theirs'])
      expect(await forge.read(pr, head)).toEqual({ state: 'merged', head, mergeCommit: commit })
    })

    test('refuses a moved head and a conflict, and leaves the base alone', async () => {
      const { forge, pr, conflictCode, commitOnBranch, commitOnBase, baseHead } = await makeRig()
      const seen = commitOnBranch('a', 'a')
      const head = commitOnBranch('b', 'ours')
      const base = commitOnBase('b', 'theirs')
      expect(await forge.merge(pr, seen, 'Title')).toMatchObject({ merged: false, why: { code: 'forge_head_moved' } })
      expect(await forge.merge(pr, head, 'Title')).toMatchObject({ merged: false, why: { code: conflictCode } })
      expect(baseHead()).toBe(base)
      expect(await forge.read(pr, head)).toEqual({ state: 'open', head })
    })

    test.each(['merge', 'squash', 'rebase'] as const)('sees a %s made by hand, whatever follows', async (way) => {
      const { forge, pr, commitOnBranch, commitOnBase, mergeByHand, deleteBranch, baseHead } = await makeRig()
      commitOnBranch('a', 'a')
      const head = commitOnBranch('b', 'b')
      commitOnBase('c', 'c')
      mergeByHand(way)
      const merged = { state: 'merged', head, mergeCommit: baseHead() }
      for (const next of [() => {}, () => commitOnBase('a', 'new'), () => commitOnBranch('d', 'd'), deleteBranch]) {
        next()
        expect(await forge.read(pr, head)).toEqual(merged)
      }
      expect(await forge.merge(pr, head, 'Title')).toEqual({ merged: true, commit: merged.mergeCommit })
    })

    test('a branch deleted unmerged is closed', async () => {
      const { forge, pr, commitOnBranch, deleteBranch } = await makeRig()
      const head = commitOnBranch('a', 'a')
      deleteBranch()
      expect(await forge.read(pr, head)).toEqual({ state: 'closed', head })
      expect(await forge.merge(pr, head, 'Title')).toMatchObject({ merged: false })
    })
  })
}
