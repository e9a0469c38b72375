import { span, wrap } from '../rows/row.ts'
import { sentence } from '../rows/thread.ts'
import { t } from '../text/words.ts'
import type { Desk, Sheet } from './sheet.ts'

export function turnOnSheet({ mirror, carryOut, back }: Desk): Sheet {
  const agents = mirror.manager.agents.filter(({ installed }) => installed)
  const options = agents.map(({ name: agent }) => ({
    id: agent,
    label: [span(t.manager.turnOn(agent))],
    run: () => carryOut(() => mirror.call('POST /api/manager', { action: 'on', agent }), t.manager.isOn(agent)),
  }))
  return {
    identity: 'manager',
    title: t.manager.title,
    body: (width) => wrap(width, ...sentence(agents.length > 0 ? t.manager.cost : t.manager.noAgent)),
    options: [...options, { id: 'no', label: [span(t.sheet.cancel)], run: back }],
    safe: 'no',
    keys: t.sheet.keys,
  }
}
