import { type RefObject, useLayoutEffect, useRef, useSyncExternalStore } from 'react'
import { arrange, type Hold, type Row } from './arrange.ts'
import { attention } from './attention.ts'

function holdOn(list: Element | null): Hold {
  const area = list?.closest('[data-steady]')
  if (!list || !area) return 'none'
  const { pointer, focus } = attention.get()
  if (!pointer || !area.contains(pointer)) return area.contains(focus) ? 'order' : 'none'
  const isOnRowBelow = list.compareDocumentPosition(pointer) === Node.DOCUMENT_POSITION_FOLLOWING
  // An area that is fixed at its foot grows upward, so there any new row would move the others.
  return isOnRowBelow || area.matches('[data-steady="foot"]') ? 'all' : 'order'
}

/**
 * Keeps rows from moving while the pointer or the focus is in the `data-steady` area around `list`. Each row's
 * element must carry `data-row`.
 */
export function useSteadyRows<Item>(
  list: RefObject<Element | null>,
  items: Item[],
  keyOf: (item: Item) => string,
): Row<Item>[] {
  const hold = useSyncExternalStore(attention.subscribe, () => holdOn(list.current))
  const shown = useRef<Row<Item>[]>([])
  const rows = arrange(shown.current, items, keyOf, hold)
  useLayoutEffect(() => {
    shown.current = rows
  })
  return rows
}
