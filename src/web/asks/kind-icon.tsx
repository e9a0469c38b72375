import {
  CircleCheckBig,
  Eye,
  GitMerge,
  Hourglass,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  OctagonAlert,
  Rocket,
  ShieldQuestionMark,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { AskView } from '../../app/api.ts'
import { t } from '../text/words.ts'

const ICONS: Record<AskView['kind'], LucideIcon> = {
  permission: ShieldQuestionMark,
  blocked: OctagonAlert,
  question: MessageCircleQuestionMark,
  plan: ListChecks,
  confirm: CircleCheckBig,
  deploy: Rocket,
  merge: GitMerge,
  review: Eye,
  control: Hourglass,
}

export function KindIcon({ kind }: Pick<AskView, 'kind'>): ReactNode {
  const Icon = ICONS[kind]
  return (
    <span className="kind-icon" role="img" aria-label={t.ask.kind[kind]} title={t.ask.kind[kind]}>
      <Icon />
    </span>
  )
}
