import { Box, Static, useCursor } from 'ink'
import { type ReactNode, useEffect, useState } from 'react'
import { clip, span } from '../rows/row.ts'
import { dotted } from '../rows/thread.ts'
import { t } from '../text/words.ts'
import type { Passage } from '../transcript.ts'
import type { Frame } from './frame.ts'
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

function Live({ frame: { reply, doing, notes, boxes, foot }, width }: { frame: Frame; width: number }): ReactNode {
  const ticks = useTicks(doing?.turn)
  const seconds = t.turn.seconds(Math.floor((ticks * TICK_MS) / 1000))
  const spinner = span(`${SPINNER[ticks % SPINNER.length]} `, 'code')
  const activity = doing
    ? [clip(width, spinner, span(doing.words), span(`  ${dotted(seconds, doing.notes)}`, 'dim'))]
    : []
  const above = [...reply, ...activity, ...notes]
  const cursor = boxes.at(-1)?.cursor
  const top = boxes.slice(0, -1).reduce((sum, { rows }) => sum + rows.length + 2, above.length)
  // An input method composes at the terminal's own cursor, so that is the one shown.
  useCursor().setCursorPosition(cursor ? { x: cursor.x + 2, y: top + cursor.y + 1 } : undefined)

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
