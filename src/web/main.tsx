import './styles/index.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { followServer } from './data/live.ts'
import { queryClient } from './data/queries.ts'
import { App } from './shell/app.tsx'
import { watchAttention } from './steady/attention.ts'

followServer()
watchAttention()

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  )
}
