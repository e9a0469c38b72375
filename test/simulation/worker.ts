import { parentPort } from 'node:worker_threads'
import { type Plan, simulate } from './run.ts'

parentPort?.on('message', async ({ mutant, ...plan }: Plan & { mutant?: string }) => {
  // The build has put a call to this in place of each mutated expression.
  const choose = (name: string, broken: () => unknown, sound: () => unknown) => (name === mutant ? broken() : sound())
  Object.assign(globalThis, { choose })
  parentPort?.postMessage(await simulate(plan))
})
