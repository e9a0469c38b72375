import { memo, type ReactNode } from 'react'
import { formatCount } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import type { DiffFile } from './lines.ts'

const LISTED_AT_ONCE = 12

export function Counts({ added, removed }: Pick<DiffFile, 'added' | 'removed'>): ReactNode {
  return (
    <span className="counts" role="img" aria-label={t.diff.lines({ count: added, removed })}>
      {added > 0 && <span className="is-passed">+{formatCount(added)}</span>}{' '}
      {removed > 0 && <span className="is-failed">−{formatCount(removed)}</span>}
    </span>
  )
}

export function fileId(path: string): string {
  return `file-${encodeURIComponent(path)}`
}

function goTo(path: string): void {
  const file = document.getElementById(fileId(path))
  file?.scrollIntoView()
  file?.querySelector('button')?.focus({ preventScroll: true })
}

export const FileList = memo(function FileList({ files }: { files: DiffFile[] }): ReactNode {
  return (
    <Fold title={t.diff.files} count={files.length} startsOpen={files.length <= LISTED_AT_ONCE}>
      <ul aria-label={t.diff.files}>
        {files.map(({ path, added, removed }) => (
          <li key={path}>
            <button type="button" className="file-link" onClick={() => goTo(path)}>
              {path} <Counts added={added} removed={removed} />
            </button>
          </li>
        ))}
      </ul>
    </Fold>
  )
})
