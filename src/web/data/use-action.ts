import { useMutation } from '@tanstack/react-query'
import { useRef } from 'react'
import { refresh } from './refresh.ts'

export interface Action {
  /** Says whether it worked. One at a time: a second click while the first is on its way does nothing. */
  run: (request: () => Promise<unknown>) => Promise<boolean>
  isBusy: boolean
  error: Error | null
}

/** A person's act on a task, or on the workspace when `taskId` is null. */
export function useAction(taskId: string | null): Action {
  const isRunning = useRef(false)
  const { mutateAsync, isPending, error } = useMutation({ mutationFn: (request: () => Promise<unknown>) => request() })

  async function run(request: () => Promise<unknown>): Promise<boolean> {
    if (isRunning.current) return false
    isRunning.current = true
    const worked = await mutateAsync(request).then(
      () => true,
      () => false,
    )
    isRunning.current = false
    refresh(taskId)
    return worked
  }

  return { run, isBusy: isPending, error }
}
