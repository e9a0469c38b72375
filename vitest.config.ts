import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    // Files share their worker's modules, which saves minutes of loading. So no test may leave a global changed.
    projects: [
      {
        test: {
          name: 'unit',
          isolate: false,
          include: ['src/**/*.test.ts'],
          setupFiles: ['test/support/properties.ts'],
          testTimeout: process.env.VIGIE_CASES ? 0 : 30_000,
          hookTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'e2e',
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: ['**/node_modules/**'],
          testTimeout: 180_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 45_000, interval: 200 } },
        },
      },
    ],
    maxWorkers: 3,
  },
})
