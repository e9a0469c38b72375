import { ChevronRight } from 'lucide-react'
import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import { t } from '../text/words.ts'
import { Counts, fileId } from './file-list.tsx'
import { Patch, type PatchProps } from './patch.tsx'
import { isWritten } from './use-comments.ts'

const UNFOLDED_LINES = 500
const HEADER_LINES = 5
const LINE_PX = 24

/** Holds the place of lines that are far from the screen, so that a diff of hundreds of files opens at once. */
function OnceNear({ patch, children }: { patch: string | null; children: ReactNode }): ReactNode {
  const place = useRef<HTMLDivElement>(null)
  const [isNear, setNear] = useState(false)
  useEffect(() => {
    if (!place.current) return
    const watcher = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setNear(true), {
      root: place.current.closest('.page-scroll'),
      rootMargin: '100% 0px',
    })
    watcher.observe(place.current)
    return () => watcher.disconnect()
  }, [])
  if (isNear) return children
  return <div ref={place} style={{ height: Math.max((patch ?? '').split('\n').length - HEADER_LINES, 2) * LINE_PX }} />
}

export const FileCard = memo(function FileCard(props: PatchProps): ReactNode {
  const { path, oldPath, status, added, removed, patch } = props.file
  const written = props.comments.filter(isWritten).length
  const [isOpen, setOpen] = useState(written > 0 || (status !== 'deleted' && added + removed <= UNFOLDED_LINES))
  return (
    <li id={fileId(path)} className="diff-file">
      <h2>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <span className="tagged">
            {oldPath ? `${oldPath} → ${path}` : path}{' '}
            {status !== 'modified' && <span className="tag">{t.diff.status[status]}</span>}{' '}
            {written > 0 && <span className="tag">{t.diff.comments(written)}</span>}
          </span>{' '}
          <Counts added={added} removed={removed} />
        </button>
      </h2>
      {isOpen && (
        <OnceNear patch={patch}>
          <Patch {...props} />
        </OnceNear>
      )}
    </li>
  )
})
