import { type ReactNode, useId, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { Link } from 'wouter'
import type { GoalTaskView } from '../../app/api.ts'
import { taskPath } from '../data/api.ts'
import { t } from '../text/words.ts'
import { LabelIcon } from '../ui/label-icon.tsx'
import { drawGraph } from './layout.ts'
import { Integration, waitsFor } from './task-list.tsx'

/** Below this its words are too small, and it scrolls instead. */
const SMALLEST_ZOOM = 0.8

/** The arrows are only a picture: each task also says in words what it comes after. */
export function TaskGraph({ tasks }: { tasks: GoalTaskView[] }): ReactNode {
  const frame = useRef<HTMLElement>(null)
  const [room, setRoom] = useState(0)
  const [pointed, point] = useState<string | null>(null)
  const arrowhead = useId()
  const shape = JSON.stringify(tasks.map(({ id, dependsOn }) => ({ id, dependsOn })))
  const { width, height, node, corners, arrows } = useMemo(() => drawGraph(JSON.parse(shape), room), [shape, room])

  const zoom = Math.min(1, Math.max(SMALLEST_ZOOM, room / width))

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0))
    if (frame.current) observer.observe(frame.current)
    return () => observer.disconnect()
  }, [])

  return (
    <section ref={frame} className="graph" aria-label={t.goal.graph}>
      <div className="graph-canvas" style={{ width, height, zoom, visibility: room ? undefined : 'hidden' }}>
        <svg style={{ width, height }} aria-hidden="true">
          <marker id={arrowhead} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {arrows.map(({ from, to, path }) => (
            <path
              key={`${from} ${to}`}
              className="graph-arrow"
              d={path}
              markerEnd={`url(#${arrowhead})`}
              data-waits={tasks.some(({ id, label }) => id === from && label !== 'done') || undefined}
              data-aside={(pointed !== null && pointed !== from && pointed !== to) || undefined}
            />
          ))}
        </svg>
        <ol>
          {tasks.map((task) => (
            <li key={task.id} style={{ ...node, left: corners.get(task.id)?.x, top: corners.get(task.id)?.y }}>
              <Link
                className="graph-node"
                href={taskPath(task.id)}
                data-label={task.label}
                title={[task.title, waitsFor(task, tasks)].filter(Boolean).join('. ')}
                onPointerEnter={() => point(task.id)}
                onPointerLeave={() => point(null)}
                onFocus={() => point(task.id)}
                onBlur={() => point(null)}
              >
                <LabelIcon label={task.label} />
                <span className="graph-title">{task.title}</span>{' '}
                <span className="graph-state">
                  <span className={`is-${task.label}`}>{t.label[task.label]}</span> <Integration task={task} />
                </span>
              </Link>
            </li>
          ))}
        </ol>
      </div>
    </section>
  )
}
