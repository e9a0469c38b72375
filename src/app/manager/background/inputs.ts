import * as z from 'zod'

export function words(maxCharacters: number): z.ZodString {
  return z.string().trim().min(1).max(maxCharacters)
}

export const id = words(200)
export const quote = words(4000).describe('Words copied exactly from one <person> message.')
