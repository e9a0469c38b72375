/** Best effort: the link has been printed anyway. Only for a person at a terminal. */
export async function openInBrowser(link: string): Promise<void> {
  if (!process.stdout.isTTY) return
  const { default: open } = await import('open')
  await open(link).then(
    (child) => child.on('error', () => undefined),
    () => undefined,
  )
}
