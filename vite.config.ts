import { defineConfig } from 'vite'

export default defineConfig({
  root: 'src/web',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The page's content security policy refuses data: addresses.
    assetsInlineLimit: 0,
    rolldownOptions: {
      // "use client" is for server rendering, which the page does not have.
      onLog: (level, log, show) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : show(level, log)),
    },
  },
})
