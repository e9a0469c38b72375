import * as z from 'zod'

export const time = z.iso.datetime()
export const actor = z.enum(['person', 'agent', 'manager', 'server'])
export const person = z.string().nullable().describe('The id of the person, if it was one')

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
