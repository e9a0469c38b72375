import { Box, Static, useCursor } from 'ink'
import { type ReactNode, useEffect, useState } from 'react'
import { widthOf } from '../rows/cells.ts'
import { clip, type Row, span, textOf } from '../rows/row.ts'
import { dotted } from '../rows/thread.ts'
import { t } from '../text/words.ts'
import type { Passage } from '../transcript.ts'
import { BORDER_ROWS, type Frame } from './frame.ts'
import { colour, Rows } from './rows.tsx'

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const TICK_MS = 200

interface Props {
  passages: Passage[]
  /** Null leaves only the transcript. */
  frame: Frame | null
  width: number
}

function useTicks(turn: string | null | undefined): number {
  const [ticks, setTicks] = useState(0)
  useEffect(() => {
    if (turn === undefined) return
    const start = Date.now()
    setTicks(0)
    const timer = setInterval(() => setTicks(Math.round((Date.now() - start) / TICK_MS)), TICK_MS)
    return () => clearInterval(timer)
  }, [turn])
  return ticks
}

function rowsAboveBoxes({ reply, doing, notes }: Frame, width: number, ticks: number): Row[] {
  if (!doing) return [...reply, ...notes]
  const seconds = t.turn.seconds(Math.floor((ticks * TICK_MS) / 1000))
  const spinner = span(`${SPINNER[ticks % SPINNER.length]} `, 'code')
  return [...reply, clip(width, spinner, span(doing.words), span(`  ${dotted(seconds, doing.notes)}`, 'dim')), ...notes]
}

/** Counted from the top left corner of the first box. */
function cursorOf({ boxes }: Frame): { x: number; y: number } | null {
  const cursor = boxes.at(-1)?.cursor
  return cursor ? { x: cursor.x + 2, y: heightOf(boxes.slice(0, -1)) + cursor.y + 1 } : null
}

function heightOf(boxes: Frame['boxes']): number {
  return boxes.reduce((sum, { rows }) => sum + rows.length + BORDER_ROWS, 0)
}

/** How far the frame's top is from the cursor, once the terminal has rewrapped it to another width. */
export function rowsAboveCursor(frame: Frame, drawnWidth: number, width: number): number {
  const rowsFor = (cells: number): number => Math.max(1, Math.ceil(cells / width))
  const rewrapped = (rows: Row[]): number => rows.reduce((sum, row) => sum + rowsFor(widthOf(textOf(row).trimEnd())), 0)
  const above = rewrapped(rowsAboveBoxes(frame, drawnWidth, 0))
  const cursor = cursorOf(frame)
  if (cursor) return above + cursor.y * rowsFor(drawnWidth) + Math.floor(cursor.x / width)
  // A hidden cursor rests below the last row.
  return above + heightOf(frame.boxes) * rowsFor(drawnWidth) + rewrapped(frame.foot)
}

function Live({ frame, width }: { frame: Frame; width: number }): ReactNode {
  const { doing, boxes, foot } = frame
  const above = rowsAboveBoxes(frame, width, useTicks(doing?.turn))
  const cursor = cursorOf(frame)
  // An input method composes at the terminal's own cursor, so that is the one shown.
  useCursor().setCursorPosition(cursor ? { x: cursor.x, y: above.length + cursor.y } : undefined)

  return (
    <>
      <Rows rows={above} />
      {boxes.map(({ rows, isNeed }, index) => (
        <Box
          key={index}
          flexDirection="column"
          paddingX={1}
          borderStyle="round"
          borderColor={isNeed ? colour('yellow') : undefined}
          borderDimColor={!isNeed}
        >
          <Rows rows={rows} />
        </Box>
      ))}
      <Rows rows={foot} />
    </>
  )
}

export function Screen({ passages, frame, width }: Props): ReactNode {
  return (
    <Box flexDirection="column" width={width}>
      <Static items={passages}>
        {(passage, index) => (
          <Box key={index} flexDirection="column" width={width} marginBottom={1}>
            <Rows rows={passage(width)} />
          </Box>
        )}
      </Static>
      {frame && <Live frame={frame} width={width} />}
    </Box>
  )
}
