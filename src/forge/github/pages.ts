import * as z from 'zod'

export interface Page<Item> {
  nodes: (Item | null)[]
  pageInfo: { hasNextPage: boolean; endCursor: string | null }
}

export const pageInfo = 'pageInfo { hasNextPage endCursor }'

/** Keeps a flooded PR from using up the quota. */
const mostPages = 10

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({
    nodes: z.array(item.nullable()),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  })
}

export async function allPages<Item>(
  readPage: (after: string | null) => Promise<Page<Item> | null | undefined>,
): Promise<Item[]> {
  const items: Item[] = []
  let after: string | null = null
  for (let count = 0; count < mostPages; count++) {
    const page = await readPage(after)
    items.push(...(page?.nodes ?? []).filter((item) => item !== null))
    if (!page?.pageInfo.hasNextPage) break
    after = page.pageInfo.endCursor
  }
  return items
}
