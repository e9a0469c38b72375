import { hostname } from 'node:os'
import { SERVER } from '../../rules/actor.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import { WORKSPACE_ID } from '../../rules/workspace/workspace.ts'
import { appendJournal } from '../../store/journal.ts'
import { listNodes, type NodeFacts, saveHeartbeat } from '../../store/nodes.ts'
import type { Store } from '../../store/store.ts'
import { keepHostName, keptHostName } from '../host-name.ts'
import { hostNameFile } from '../paths.ts'

/** Registers this node. A new one takes its machine's name, with a number if another has it. */
export async function claimNodeName(
  store: Store,
  facts: NodeFacts,
  now: number,
  silentAfterMs: number,
): Promise<string> {
  const kept = await keptHostName(facts.home)
  const name = await store.write(async (writing) => {
    const nodes = await listNodes(writing.db)
    const others = nodes.filter(({ url, home }) => url !== facts.url || home !== facts.home)
    let name = kept ?? hostname()
    for (let count = 2; !kept && others.some((node) => node.name === name); count++) name = `${hostname()}-${count}`
    const twin = others.find((node) => node.name === name && now - node.seenAt < silentAfterMs)
    if (twin) throw new Refusal('conflict', 'node_name_taken', { name, url: twin.url, file: hostNameFile(facts.home) })
    await saveHeartbeat(writing.db, name, facts, now)
    if (!nodes.some((node) => node.name === name))
      await appendJournal(writing, WORKSPACE_ID, [
        { at: now, actor: SERVER, text: text('journal_node_joined', { name }), evidence: null },
      ])
    return name
  })
  if (!kept) await keepHostName(facts.home, name)
  return name
}
