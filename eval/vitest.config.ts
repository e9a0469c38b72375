import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['eval/*.eval.ts'],
    reporters: 'verbose',
    testTimeout: 600_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 100 } },
  },
})
