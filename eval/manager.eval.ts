import { expect, test } from 'vitest'
import { situations } from './situations/index.ts'
import { type Subject, trial } from './trial.ts'

const subject: Subject = JSON.parse(process.env.VIGIE_EVAL ?? expect.unreachable('Run this with `npm run eval`.'))

for (const situation of situations) {
  test(`${situation.lane}: ${situation.name}`, async () => {
    const { turn, mistakes } = await trial(situation, subject)
    if (subject.scripted === 'wrong') expect(mistakes).not.toEqual([])
    else expect(mistakes, `It wrote: ${turn.text}`).toEqual([])
  })
}
