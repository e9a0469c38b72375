/** A deep copy of what is stored as JSON. It is faster than `structuredClone`, and so is the code that reads it. */
export function copyOf<State extends object>(state: State): State {
  return JSON.parse(JSON.stringify(state))
}
