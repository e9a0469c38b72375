// `npm test -- ARGS` prepares all that the tests need, then passes ARGS to Vitest.
import { runVitest } from './lib/vitest.mjs'

await runVitest(process.argv.slice(2))
