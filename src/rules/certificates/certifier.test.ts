import { expect, test } from 'vitest'
import { evidence, runningTask } from '../../../test/support/task-world.ts'
import { verbatim } from '../text/text.ts'
import { certify, isWorthVerifying } from './certifier.ts'
import type { Evidence } from './check.ts'

const { task } = runningTask()

const ran = (state: 'passed' | 'failed' | 'timed_out', commit = 'c1') => ({
  verify: { state, command: 'npm test', commit, output: '' },
})
const report = (state: 'intact' | 'changed' | 'missing') => ({ files: [{ name: 'report.md', state }] })

test.each<[string, Evidence]>([
  ['commits and a clean worktree', evidence()],
  ['commits that pass verify', evidence({}, ran('passed'))],
  ['work that is already merged', evidence({ commits: [], merged: true })],
  ['a delivered file and no commit', evidence({ commits: [] }, report('intact'))],
  ['a delivered file outside git', evidence({}, { branch: null, ...report('intact') })],
])('%s is verified', (_, found) => {
  expect(certify(found, task, 0).verified).toBe(true)
})

test.each<[string, Evidence]>([
  ['check_no_deliverable', evidence({ commits: [] })],
  ['check_dirty', evidence({ dirty: ['a.ts'] })],
  ['check_off_branch', evidence({ onBranch: false })],
  ['check_files_changed', evidence({}, report('changed'))],
  ['check_files_changed', evidence({}, report('missing'))],
  ['check_verify_failed', evidence({}, ran('failed'))],
  ['check_verify_timed_out', evidence({}, ran('timed_out'))],
  ['check_verify_other_commit', evidence({}, ran('passed', 'c0'))],
  ['verbatim', evidence({}, { problem: verbatim('git failed') })],
])('%s is the one reason to refuse its case', (code, found) => {
  const { verified, checks } = certify(found, task, 0)
  expect([verified, checks.filter(({ result }) => result === 'failed').map(({ detail }) => detail.code)]).toEqual([
    false,
    [code],
  ])
})

test('with no verify command it says that no checks ran', () => {
  expect(certify(evidence(), task, 0).checks.at(-1)).toMatchObject({
    result: 'skipped',
    detail: { code: 'check_no_verify' },
  })
})

test('verify is spared for work that is refused anyway, and one that did not run never counts as passed', () => {
  expect([evidence(), evidence({ dirty: ['a.ts'] })].map((found) => isWorthVerifying(found, task))).toEqual([
    true,
    false,
  ])
  expect(certify(evidence({}, { verify: { state: 'not_run', command: 'npm test' } }), task, 0).verified).toBe(false)
})
