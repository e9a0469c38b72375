import { dirname } from 'node:path'
import type { World } from '../world/world.ts'

export const EXIT_SIGNAL = '/tmux/exits'

/** Files in memory, and watches that may miss or repeat a change. */
export class Disk {
  readonly files = new Map<string, { content: string; mtimeMs: number }>()
  readonly watches = new Map<string, Set<() => void>>()
  private readonly world: World

  constructor(world: World) {
    this.world = world
  }

  write(path: string, content = ''): void {
    this.files.set(path, { content, mtimeMs: this.world.time.now })
    this.changed(path)
    this.changed(dirname(path))
  }

  changed(path: string): void {
    if (!this.watches.get(path)?.size) return
    for (const delayMs of this.world.delaysOf('file change'))
      this.world.time.after(delayMs, () => {
        for (const listener of [...(this.watches.get(path) ?? [])]) listener()
      })
  }

  watch(path: string, onChange: () => void): () => void {
    const listeners = this.watches.get(path) ?? new Set()
    const listener = (): void => onChange()
    this.watches.set(path, listeners.add(listener))
    return () => void listeners.delete(listener)
  }
}
