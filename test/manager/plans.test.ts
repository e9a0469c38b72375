import { expect, test } from 'vitest'
import { startWith } from '../contract/agents.ts'
import { outcomes } from '../support/background.ts'
import { use } from '../support/chat.ts'

test.each(['claude', 'codex'] as const)(
  'on %s, it sends a plan back, then approves it, in its own name',
  async (agent) => {
    const { vigie, run, hears, shows } = await startWith(agent, { config: { manager: { agent } } })
    const { manager } = vigie.model
    const first = manager.next('task', [use('judge_plan', { verdict: 'send_back', reason: 'Add a rollback step' })])
    const second = manager.next('task', [use('judge_plan', { verdict: 'approve', reason: 'It now rolls back' })])
    const plans = [{ plan: '# Greet\n\n1. Write the file\n\nIs English enough?' }, { plan: '# Greet, with a rollback' }]
    const id = await run([...plans, { say: 'Implementing.' }], { plan: true, autonomy: 'edits' })

    expect((await first).prompt).toMatch(
      /The person’s instructions.*may not merge.*doubt.*English enough.*In full.*Write the file/s,
    )
    await hears(id, 'From Vigie’s manager, not from the person: Add a rollback step')
    expect(outcomes(await second)).toEqual(['ok'])
    await shows(id, 'Implementing.')
    await vigie.until(id, {
      follows: 'Manager follows',
      messages: [{ sender: 'manager', text: expect.stringContaining('It was I') }],
    })
    expect(vigie.model.heard()).not.toContain('I approve your plan')

    const journal = await vigie.journal(id)
    expect(journal.filter(({ code }) => code.startsWith('journal_manager_'))).toMatchObject([
      { text: 'The manager sent the plan back', evidence: 'Add a rollback step' },
      { text: 'The manager approved the plan', evidence: 'It now rolls back' },
    ])
    expect(journal.filter(({ code }) => /ask_opened|typed|plan_approved/.test(code))).toEqual([])
  },
)
