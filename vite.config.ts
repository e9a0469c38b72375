import { defineConfig } from 'vite'
import { missingFrom } from './src/client/words.ts'
import { english } from './src/web/text/en/index.ts'
import { french } from './src/web/text/fr/index.ts'
import { japanese } from './src/web/text/ja/index.ts'

const incomplete = Object.entries({ fr: french, ja: japanese }).flatMap(([language, catalogue]) =>
  missingFrom(catalogue, english).length > 0 ? [language] : [],
)

export default defineConfig({
  root: 'src/web',
  define: { INCOMPLETE_LANGUAGES: JSON.stringify(incomplete) },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The page's content security policy refuses data: addresses.
    assetsInlineLimit: 0,
    rolldownOptions: {
      // Left alone, what the first page shares with the others becomes dozens of files, which compress badly.
      output: { codeSplitting: { groups: [{ name: 'first', tags: ['$initial'] }] } },
      // "use client" is for server rendering, which the page does not have.
      onLog: (level, log, show) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : show(level, log)),
    },
  },
})
