/** What git, tmux and the local forge can refuse. Each sentence names the cause and the remedy. */
export const host = {} as const
