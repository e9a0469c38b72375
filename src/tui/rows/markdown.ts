import type { List, PhrasingContent, RootContent, Table } from 'mdast'
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { widthOf } from './cells.ts'
import { barred, hanging, type Row, restyled, type Style, spaced, span, textOf, wrap } from './row.ts'

const parser = unified().use(remarkParse).use(remarkGfm)
const EMPHASIS: Record<string, Style> = { strong: 'bold', emphasis: 'italic', delete: 'struck' }
const COLUMN_GAP = 2
const NARROWEST_COLUMN = 12
/** The parser takes seconds over a longer text, and the keyboard would wait. */
const MOST_PARSED = 50_000

/** A link always shows where it leads. */
function linked(label: Row, url: string): Row {
  const address = span(url, 'underline')
  return ['', url, url.replace(/^(mailto:|http:\/\/)/, '')].includes(textOf(label))
    ? [address]
    : [...label, span(' ('), address, span(')')]
}

function inline(nodes: PhrasingContent[]): Row {
  return nodes.flatMap((node): Row => {
    if (node.type === 'inlineCode') return [span(node.value, 'code')]
    if (node.type === 'break') return [span('\n')]
    if (node.type === 'link') return linked(inline(node.children), node.url)
    if (node.type === 'image') return linked([span(node.alt ?? '')], node.url)
    if ('value' in node) return [span(node.value)]
    if (!('children' in node)) return [span(`[${node.label}]`)]
    const style = EMPHASIS[node.type]
    return style ? restyled(inline(node.children), style) : inline(node.children)
  })
}

function listRows({ ordered, start, spread, children }: List, width: number): Row[] {
  const items = children.map((item, index) => {
    const bullet = ordered ? `${(start ?? 1) + index}. ` : '• '
    const mark = typeof item.checked === 'boolean' ? `[${item.checked ? 'x' : ' '}] ` : bullet
    const blocks = item.children.map((child) => blockRows(child, width - mark.length))
    const rows = item.spread ? spaced(...blocks) : blocks.flat()
    return hanging(span(mark, 'dim'), rows.length > 0 ? rows : [[]])
  })
  return spread ? spaced(...items) : items.flat()
}

/** The widest columns give way first. Null if they cannot all be given a readable width. */
function columnWidths(cells: Row[][], width: number): number[] | null {
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.max(2, ...cells.map((row) => Math.min(width, widthOf(textOf(row[column] ?? []))))),
  )
  while (widths.reduce((sum, one) => sum + one + COLUMN_GAP, -COLUMN_GAP) > width) {
    const widest = Math.max(...widths)
    if (widest <= NARROWEST_COLUMN) return null
    widths[widths.indexOf(widest)] = widest - 1
  }
  return widths
}

function sideBySide(cells: Row[], widths: number[]): Row[] {
  const columns = widths.map((width, column) => wrap(width, ...(cells[column] ?? [])))
  return Array.from({ length: Math.max(...columns.map((rows) => rows.length)) }, (_, index) =>
    widths.flatMap((width, column) => {
      const part = columns[column]?.[index] ?? []
      const gap = column === widths.length - 1 ? 0 : width + COLUMN_GAP - widthOf(textOf(part))
      return [...part, span(' '.repeat(gap))]
    }),
  )
}

function tableRows(table: Table, width: number): Row[] {
  const [names = [], ...records] = table.children.map((row) => row.children.map((cell) => inline(cell.children)))
  const head = names.map((name) => restyled(name, 'bold'))
  const widths = columnWidths([head, ...records], width)
  if (widths) {
    const rules = widths.map((one) => [span('─'.repeat(one), 'dim')])
    return [head, rules, ...records].flatMap((cells) => sideBySide(cells, widths))
  }
  const named = (record: Row[]): Row[] =>
    head.flatMap((name, column) => wrap(width, ...name, span(': '), ...(record[column] ?? [])))
  return spaced(...(records.length > 0 ? records : [[]]).map(named))
}

function blockRows(node: RootContent, width: number): Row[] {
  if (width < NARROWEST_COLUMN) throw new RangeError('Nested too deeply for this width')
  const inside = (children: RootContent[]): Row[] => spaced(...children.map((child) => blockRows(child, width - 2)))
  switch (node.type) {
    case 'paragraph':
      return wrap(width, ...inline(node.children))
    case 'heading':
      return wrap(width, ...restyled(inline(node.children), 'bold'))
    case 'code':
      return hanging(span('  '), wrap(width - 2, span(node.value, 'code')))
    case 'blockquote':
      return barred(inside(node.children))
    case 'list':
      return listRows(node, width)
    case 'table':
      return tableRows(node, width)
    case 'thematicBreak':
      return [[span('─'.repeat(width), 'dim')]]
    case 'definition':
      return wrap(width, ...linked([span(`[${node.label}]`)], node.url))
    case 'footnoteDefinition':
      return [...wrap(width, span(`[${node.label}]`)), ...hanging(span('  '), inside(node.children))]
    default:
      return 'value' in node ? wrap(width, span(node.value)) : []
  }
}

/** HTML stays text, and so does whatever is too long or too deeply nested to lay out. */
export function markdownRows(text: string, width: number): Row[] {
  if (text.length > MOST_PARSED) return wrap(width, span(text))
  try {
    return spaced(...parser.parse(text).children.map((node) => blockRows(node, width)))
  } catch {
    return wrap(width, span(text))
  }
}
