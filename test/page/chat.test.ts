import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { card, chatOf, use } from '../support/chat.ts'
import { deferred } from '../support/deferred.ts'
import { startManagedVigie } from '../support/manager.ts'
import { button, expectSoundAtBothSizes, expectText, inbox, lineOf, unfold } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

const threadOf = (page: Page) => page.getByRole('log', { name: 'Conversation' })

async function write(page: Page, words: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(words)
  await page.keyboard.press('Enter')
}

test('a sentence and one click launch two tasks; the manager approves one’s plan, and the other’s question is asked once', async () => {
  const vigie = await startVigie()
  const { manager } = vigie.model
  const page = await openPage(vigie)
  await button(page, 'Turn on with Claude Code').click()
  const thread = threadOf(page)
  await expectText(thread, 'What would you like done?')

  const planning = vigie.model.script([{ plan: '# Greet\n\n1. Write the file' }, { say: 'Implementing the plan.' }])
  const asking = 'vigie report ask "Which database?" --choice SQLite --choice PostgreSQL'
  const tasks = [
    { title: 'Add a greeting', prompt: planning, repo: 'app', agent: 'claude', plan: true },
    { title: 'Store the orders', prompt: asking, repo: 'app' },
  ]
  const rest = deferred()
  void manager.next('chat', [
    use('propose_tasks', { understood: 'A greeting, and somewhere to keep orders.', tasks }),
    { stream: ['Two tasks, **side by side**. ', rest.promise, 'The greeting plans first.'] },
  ])
  void manager.next('task', [use('judge_plan', { verdict: 'approve', reason: 'As asked.' })], {
    when: '1. Write the file',
  })
  await write(page, 'Add a greeting, and store the orders')
  await thread.locator('strong', { hasText: 'side by side' }).waitFor()
  await button(page, 'Stop').waitFor()
  await lineOf(page, 'Launch 2 tasks').waitFor()
  await expectSoundAtBothSizes(page, 'a proposal, and a reply on its way')
  rest.resolve()
  await button(page, 'Stop').waitFor({ state: 'detached' })
  expect(await thread.getByText('The greeting plans first.').count()).toBe(1)
  expect((await vigie.call('GET /api/tasks')).items).toEqual([])

  await button(thread, 'Launch 2 tasks').click()
  await expectText(thread, 'Launched “Store the orders”')
  await expectText(thread, 'Approved by you')
  expect(await thread.getByRole('checkbox').count()).toBe(0)
  const [orders, greeting] = (await vigie.call('GET /api/tasks')).items
  await expect.poll(() => vigie.screen(greeting.id)).toContain('Implementing the plan.')
  await expect.poll(() => manager.turns('task').filter(({ over }) => over).length).toBeGreaterThanOrEqual(2)
  expect(await vigie.task(greeting.id)).toMatchObject({ asks: [], mayMergeAndDeploy: false })
  expect((await vigie.journal(greeting.id)).filter(({ by }) => by === 'manager')).not.toEqual([])

  await expect
    .poll(() => inbox(page).locator('li.line').allInnerTexts())
    .toEqual([expect.stringContaining('Which database?')])
  await button(await unfold(page, 'Store the orders'), 'PostgreSQL').click()
  await expect.poll(() => vigie.heard(orders.id)).toContain('PostgreSQL')
  const opened = async (id: string) => (await vigie.journal(id)).filter(({ code }) => code === 'journal_ask_opened')
  expect([await opened(orders.id), await opened(greeting.id)]).toMatchObject([[{}], []])
})

test('the thread opens on the last answer, keeps old cards shut, and its boxes decide what starts', async () => {
  const { vigie, manager } = await startManagedVigie()
  const chat = chatOf(vigie)
  const { tasks } = card({ Schema: 'true', Page: 'true', Docs: 'true' })
  const long = ['The start of it.', ...Array.from({ length: 60 }, (_, line) => `Line ${line}.`)].join('\n\n')
  for (const _ of [1, 2]) void manager.next('chat', [{ say: 'Never said', until: new Promise(() => undefined) }])
  await chat.write('The very first message')
  for (const turns of [1, 2]) {
    if (turns === 2) await vigie.call('POST /api/chat/stop')
    await expect.poll(() => manager.turns('chat')).toHaveLength(turns)
    for (let count = 0; count < 19; count++) await chat.write(`Message ${count}`)
  }
  const played = manager.next('chat', [
    use('propose_tasks', { understood: 'Three.', tasks: [tasks[0], { ...tasks[1], after: [1] }, tasks[2]] }),
    use('ask_person', { question: 'Is it urgent?', choices: ['Today', 'This week'] }),
    { say: long },
  ])
  const page = await openPage(vigie)
  const thread = threadOf(page)
  await expectText(thread, 'Not read yet')
  await button(page, 'Stop').click()
  await played
  await expectText(thread, 'Stopped by you')
  await chat.idle()

  await page.clock.setFixedTime(Date.now() + 86_400_000)
  await page.reload()
  const isInView = async (words: string) => {
    const [box, frame] = [await thread.getByText(words).boundingBox(), await thread.boundingBox()]
    return !!box && !!frame && box.y >= frame.y && box.y < frame.y + frame.height
  }
  expect([await isInView('The start of it.'), await isInView('Line 59.')]).toEqual([true, false])
  expect(await thread.getByText('Waits in the inbox').count()).toBe(2)
  expect(await thread.getByRole('checkbox').count()).toBe(0)
  await button(thread, 'Show earlier messages').click()
  await expectText(thread, 'The very first message')

  await thread.getByText('P1 · Launch 3 tasks').click()
  await thread.getByRole('checkbox', { name: 'Schema' }).uncheck()
  await thread.getByRole('checkbox', { name: 'May merge and deploy without asking' }).check()
  await button(thread, 'Launch 1 task').click()
  await expectText(thread, 'Launched “Docs”, which may merge and deploy without asking')
  expect((await vigie.call('GET /api/tasks')).items).toMatchObject([{ title: 'Docs' }])

  const message = page.getByRole('textbox', { name: 'Message' })
  await message.fill('にほん')
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await message.fill('This week')
  await page.keyboard.press('Enter')
  await expectText(thread, 'Answered: This week')
  expect((await chat.entries('message')).map(({ text }) => text)).not.toContain('にほん')

  await button(page, 'Pause').click()
  await button(page, 'Resume').waitFor()
  await page.getByRole('button', { name: /4 turns, .* tokens today/ }).click()
  await expectText(page.getByRole('dialog'), 'Last 7 days')
  await page.keyboard.press('Escape')
  await button(page, 'Launch directly').click()
  await page.keyboard.type('echo direct')
  await page.keyboard.press('Enter')
  await expectText(page.getByRole('form', { name: 'New task' }), 'Launched echo direct')
  await button(page, 'Turn off').click()
  await button(page, 'Turn on with Codex').waitFor()
})
