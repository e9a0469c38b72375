export type Act = 'merge' | 'deploy'

export interface GuardContext {
  base: string
  /** The branch that is checked out. Null when detached or unknown. */
  branch: string | null
  /** A repository's own commands, as the words that they start with. */
  own: { merge: string[]; deploy: string[] }
}

export interface GuardedAct {
  act: Act
  /** The simple command as it was written, without its redirections. */
  command: string
}
