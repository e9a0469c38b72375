import { expect, test } from 'vitest'
import { apisOf, parseLink, parseRepoUrl } from './addresses.ts'

const apis = apisOf({ 'Git.Example': {}, 'data.example': { api: 'https://api.data.example/' } })

test('each host has its two APIs', () => {
  expect(Object.fromEntries(apis)).toEqual({
    'github.com': { rest: 'https://api.github.com', graphql: 'https://api.github.com/graphql' },
    'git.example': { rest: 'https://git.example/api/v3', graphql: 'https://git.example/api/graphql' },
    'data.example': { rest: 'https://api.data.example', graphql: 'https://api.data.example/graphql' },
  })
})

test.each([
  ['https://github.com/Acme/App.git', 'github.com/acme/app'],
  ['https://user:password@www.github.com/acme/app.js/', 'github.com/acme/app.js'],
  ['git@GitHub.com:acme/app.git', 'github.com/acme/app'],
  ['git.example:/acme/app', 'git.example/acme/app'],
  ['ssh://git@ssh.github.com:443/acme/app.git', 'github.com/acme/app'],
  ['https://github.com.example/acme/app', null],
  ['https://github.com@other.example/acme/app', null],
  ['https://github.com/acme', null],
  ['github.com/acme/app', null],
  ['/srv/github.com/acme/app', null],
])('the remote %s is %s', (url, repo) => expect(parseRepoUrl(apis, url)).toBe(repo))

test.each([
  ['https://github.com/Acme/App/pull/12/files?w=1#top', { repo: 'github.com/acme/app', number: 12, kind: 'pr' }],
  ['https://git.example/acme/app/issues/3', { repo: 'git.example/acme/app', number: 3, kind: 'issue' }],
  ['https://github.com/acme/app/pull/new/task', null],
  ['https://github.com/acme/app/pull/12x', null],
  ['https://github.com/acme/app/pull/99999999999', null],
  ['https://other.example/acme/app/pull/1', null],
  ['words', null],
])('the link %s is %j', (url, key) => expect(parseLink(apis, url)).toEqual(key))
