// `npm run fixture` makes the stored workspace of the latest format. docs/proof.md says what is checked on it.
import { runVitest } from './lib/vitest.mjs'

await runVitest(['--config', 'test/formats/vitest.config.ts'])
