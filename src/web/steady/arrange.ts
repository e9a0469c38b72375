/** `order`: rows keep their places and new ones go last. `all`: new ones wait too, as they would push a row below. */
export type Hold = 'none' | 'order' | 'all'

export interface Row<Item> {
  key: string
  item: Item
  /** It has left the list, and only keeps its place. */
  isGone: boolean
}

export function arrange<Item>(
  shown: Row<Item>[],
  items: Item[],
  keyOf: (item: Item) => string,
  hold: Hold,
): Row<Item>[] {
  const fresh = new Map(items.map((item) => [keyOf(item), { key: keyOf(item), item, isGone: false }]))
  if (hold === 'none') return [...fresh.values()]
  const kept = shown.map((row) => fresh.get(row.key) ?? { ...row, isGone: true })
  for (const { key } of shown) fresh.delete(key)
  return hold === 'all' ? kept : [...kept, ...fresh.values()]
}
