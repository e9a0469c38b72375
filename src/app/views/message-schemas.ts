import * as z from 'zod'
import { actor, person, time } from './schemas.ts'

export const messageView = z.object({
  id: z.string(),
  sender: actor,
  person,
  text: z.string(),
  status: z.enum(['waiting', 'delivered', 'sent', 'withdrawn', 'failed']).describe('`sent` is unproven'),
  why: z.string().nullable(),
  createdAt: time,
  statusAt: time,
  can: z.array(z.enum(['withdraw', 'retry'])),
})

export type MessageView = z.infer<typeof messageView>
