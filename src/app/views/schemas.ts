/** What the views of every subject are made of. */
import * as z from 'zod'

export const time = z.iso.datetime()
export const actor = z.enum(['person', 'agent', 'manager', 'server'])
export const person = z.string().nullable().describe('The id of the person, if it was one')
export const autonomySchema = z.enum(['default', 'edits', 'full'])

export function listOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable().describe('Pass as `after` for the next page') })
}
