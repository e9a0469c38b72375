import { checkedClient } from './declared.ts'
import { send } from './http.ts'
import type { Vigie } from './vigie.ts'

/** Follows an invitation as a browser would. */
export async function join(vigie: Vigie, link: string) {
  const { headers, status } = await send(vigie.url, `POST ${link.replace(vigie.url, '')}`)
  const token = /=([^;]+)/.exec(headers['set-cookie']?.[0] ?? '')?.[1] ?? ''
  return { status, token, call: checkedClient({ url: vigie.url, token }) }
}

export async function addPerson(vigie: Vigie, name: string, role: 'owner' | 'member' | 'viewer') {
  const { id, link } = await vigie.call('POST /api/invitations', { name, role })
  return { id, ...(await join(vigie, link)) }
}
