import { FileDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { taskPath } from '../data/api.ts'
import { formatBytes } from '../text/format.ts'
import { Time } from '../ui/time.tsx'

export function Files({ id, files }: Pick<TaskDetailView, 'id' | 'files'>): ReactNode {
  return (
    <ul className="rows">
      {files.map(({ name, sha256, bytes, at }) => (
        <li key={name + sha256}>
          <FileDown />
          <p className="row-text">
            <a className="link" href={`/api${taskPath(id)}/files/${sha256}`} download>
              {name}
            </a>
          </p>
          <span className="faint">
            {formatBytes(bytes)} · <Time at={at} />
          </span>
        </li>
      ))}
    </ul>
  )
}
