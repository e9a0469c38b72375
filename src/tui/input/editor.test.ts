import { expect, test } from 'vitest'
import { textOf } from '../rows/row.ts'
import { draftOf, edit, viewDraft } from './editor.ts'

/** `|` is the cursor. */
function after(before: string, ...names: string[]) {
  let draft = { ...draftOf(before.replace('|', '')), cursor: before.indexOf('|') }
  for (const name of names) draft = edit(draft, { name }, 12)
  return draft && `${draft.text.slice(0, draft.cursor)}|${draft.text.slice(draft.cursor)}`
}

test.each([
  ['a👩‍👩‍👧|b', ['backspace'], 'a|b'],
  ['|e\u0301x', ['delete'], '|x'],
  ['🇯🇵🇫🇷|', ['left'], '🇯🇵|🇫🇷'],
  ['|', ['backspace', 'left', 'right'], '|'],
  ['one two  |', ['ctrl+w', 'ctrl+a', 'ctrl+y'], 'two  |one '],
  ['a\nb|c\nd', ['ctrl+k', 'ctrl+u'], 'a\n|\nd'],
  ['a|b', ['shift+enter'], 'a\n|b'],
  ['日本語\nabcd|', ['up'], '日本|語\nabcd'],
  ['abcdefghij|kl', ['home', 'down', 'end', 'up'], 'ab|cdefghijkl'],
  ['one|', ['up'], null],
  ['one|', ['enter'], null],
])('%j with %j', (before, names, expected) => expect(after(before, ...names)).toBe(expected))

test('a long draft shows the rows around the cursor, whose column counts wide characters twice', () => {
  const view = viewDraft(edit(draftOf(), { name: 'paste', text: 'a\r\nb\rc\n日本語日本語x' }, 12), 12, 2)
  expect({ ...view, rows: view.rows.map(textOf) }).toEqual({
    rows: ['日本語日本', '語x'],
    cursor: { x: 3, y: 1 },
    hidden: 3,
  })
})
