/** What a node has, and a workspace on SQLite has not. */
export interface Cluster {
  /** Every commit up to this one has been heard of here. */
  heardUpTo: number
  /** Resolves once this node has heard of all that the others had committed when it was called. */
  hearOthers(): Promise<void>
  /** Stands for this node in its calls to the others. */
  token: string
}
