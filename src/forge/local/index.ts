import type { Forge } from '../forge.ts'
import { merge } from './merge.ts'
import { read } from './read.ts'

/** The forge of a repository with no hosted one: the branch is the PR, and merging moves the local base. */
export const localForge: Forge = { read, merge }
