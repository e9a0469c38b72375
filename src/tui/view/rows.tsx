import { Text, type TextProps } from 'ink'
import type { ReactNode } from 'react'
import { drawable } from '../rows/cells.ts'
import type { Row, Style } from '../rows/row.ts'

/** The terminal's own palette, so that it reads on a light one and on a dark one. */
export function colour(name: string): string | undefined {
  return process.stdout.hasColors() ? name : undefined
}

const STYLES: Record<Style, TextProps> = {
  bold: { bold: true },
  dim: { dimColor: true },
  italic: { italic: true },
  underline: { underline: true },
  struck: { strikethrough: true },
  code: { color: colour('cyan') },
  need: { color: colour('yellow') },
  good: { color: colour('green') },
  bad: { color: colour('red') },
}

/** All text reaches the terminal through here. */
export function Rows({ rows }: { rows: Row[] }): ReactNode {
  return rows.map((row, line) => (
    <Text key={line} wrap="truncate">
      {row.length === 0 && ' '}
      {row.map(({ text, styles }, part) => (
        <Text key={part} {...Object.assign({}, ...styles.map((style) => STYLES[style]))}>
          {drawable(text)}
        </Text>
      ))}
    </Text>
  ))
}
