import { expect, test } from 'vitest'
import { withoutSecrets } from './secrets.ts'
import { text, verbatim } from './text.ts'
import { inWords } from './words.ts'

test.each([
  ['GH_TOKEN=abc123 gh pr merge', 'GH_TOKEN=••• gh pr merge'],
  ['DB_PASSWORD="two words" ./deploy', 'DB_PASSWORD=••• ./deploy'],
  ['vercel --token abc123 --prod', 'vercel --token ••• --prod'],
  ['curl -H "Authorization: Bearer 0123456789abcdefgh"', 'curl -H "Authorization: Bearer •••"'],
  ['git push https://me:hunter2@example.com/a.git', 'git push https://me:•••@example.com/a.git'],
  [`use ghp_${'a'.repeat(36)}`, 'use ghp_•••'],
  ['count the tokens on http://localhost:80/a@b', 'count the tokens on http://localhost:80/a@b'],
])('%s is journalled as %s', (words, kept) => {
  expect(inWords(withoutSecrets(text('list', { items: [verbatim(words)] })))).toBe(`- ${kept}`)
})
