import { FileDiff } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { taskPath } from '../data/api.ts'
import { t } from '../text/words.ts'

export function DiffLink({ taskId }: { taskId: string }): ReactNode {
  return (
    <Link className="button plain" href={`${taskPath(taskId)}/diff`}>
      <FileDiff /> {t.act.diff}
    </Link>
  )
}
