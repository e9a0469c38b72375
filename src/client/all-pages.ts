type Page<Item> = { items: Item[]; next: string | null }

export async function allPages<Item>(
  read: (page: { limit: number; after: string | undefined }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = []
  let after: string | undefined
  do {
    const page = await read({ limit: 1000, after })
    items.push(...page.items)
    after = page.next ?? undefined
  } while (after)
  return items
}
