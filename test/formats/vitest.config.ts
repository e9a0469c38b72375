import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/formats/make.ts'],
    testTimeout: 600_000,
    expect: { poll: { timeout: 90_000, interval: 200 } },
  },
})
