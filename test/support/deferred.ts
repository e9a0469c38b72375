/** A promise that the test settles by hand, to hold a scripted reply. */
export function deferred() {
  let resolve!: () => void
  const promise = new Promise<void>((settle) => (resolve = settle))
  return { promise, resolve }
}
