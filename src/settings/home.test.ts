import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { vigieHome } from './home.ts'

test.each([
  [{ VIGIE_HOME: '/srv/vigie', XDG_STATE_HOME: '/state' }, '/srv/vigie'],
  [{ VIGIE_HOME: 'here' }, resolve('here')],
  [{ VIGIE_HOME: '~/vigie' }, '/home/dev/vigie'],
  [{ VIGIE_HOME: '', XDG_STATE_HOME: '/state' }, '/state/vigie'],
  [{ XDG_STATE_HOME: 'relative' }, '/home/dev/.local/state/vigie'],
  [{}, '/home/dev/.local/state/vigie'],
])('the home for %j is %s', (env, home) => {
  expect(vigieHome({ HOME: '/home/dev', ...env })).toBe(home)
})
