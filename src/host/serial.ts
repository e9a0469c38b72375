type InTurn = <Result>(key: string, work: () => Promise<Result>) => Promise<Result>

/** Makes a function that runs the work given for one key in order, and different keys at once. */
export function serialByKey(): InTurn {
  const tails = new Map<string, Promise<unknown>>()
  return (key, work) => {
    const result = (tails.get(key) ?? Promise.resolve()).then(work)
    const release = (): void => {
      if (tails.get(key) === tail) tails.delete(key)
    }
    const tail = result.then(release, release)
    tails.set(key, tail)
    return result
  }
}
