import type { ProposalView } from '../../app/api.ts'
import { ApiError } from '../../client/client.ts'
import type { Key } from '../input/keys.ts'
import { span, wrap } from '../rows/row.ts'
import { dotted, sentence } from '../rows/thread.ts'
import type { Mirror } from '../server/mirror.ts'
import { t } from '../text/words.ts'
import { type Box, Picker, type Room } from './picker.ts'
import type { Option, Sheet } from './sheet.ts'

const MAY_MERGE = 'merge'

/** The decision on a pending proposal, just above the input. Its content is in the transcript. */
export interface Card {
  /** How many proposals are pending. */
  count: () => number
  isShown: () => boolean
  hasSelection: () => boolean
  /** Says whether the key was the card's. */
  press: (key: Key) => boolean
  /** Shows the next pending one. */
  next: () => void
  view: (room: Room) => Box | null
}

function identityOf({ id, version }: ProposalView): string {
  return `${id} ${version}`
}

export function createCard(mirror: Mirror, redraw: () => void): Card {
  const putAside = new Set<string>()
  /** The boxes that are not as they were first shown, each named after its card's version. */
  const flipped = new Set<string>()
  let picker: Picker | null = null

  const pending = (): ProposalView[] =>
    mirror.chat.items.flatMap((entry) =>
      entry.type === 'proposal' && entry.proposal.status === 'pending' && mirror.canWrite ? entry.proposal : [],
    )
  const shown = (): ProposalView | undefined => pending().findLast((one) => !putAside.has(identityOf(one)))

  function sheetOf(proposal: ProposalView): Sheet {
    const { id, version, title, content, problem } = proposal
    const identity = identityOf(proposal)
    const tasks = content.kind === 'tasks' ? content.tasks : []
    const isFlipped = (name: number | string): boolean => flipped.has(`${identity} ${name}`)
    const box = (name: number | string, label: string, isTicked: boolean): Option => ({
      id: `box ${name}`,
      label: [span(`[${isTicked ? 'x' : ' '}] ${label}`)],
      run: () => flipped.delete(`${identity} ${name}`) || flipped.add(`${identity} ${name}`),
    })
    const boxes = tasks.map((task, index) => box(index, task.title, !isFlipped(index)))
    if (tasks.length > 0) boxes.push(box(MAY_MERGE, t.card.mayMergeAndDeploy, isFlipped(MAY_MERGE)))

    async function approve(): Promise<void> {
      const only = tasks.length > 0 ? [...tasks.keys()].filter((index) => !isFlipped(index)) : undefined
      if (only?.length === 0) throw new ApiError(400, 'none_ticked', t.card.noneTicked)
      const approval = { id, version, only, mayMergeAndDeploy: isFlipped(MAY_MERGE) }
      await mirror.call('POST /api/chat/proposals/{id}/approve', approval).finally(mirror.refresh)
    }

    const goOn = [span(t.card.continue), span(`  ${t.card.continueHint}`, 'dim')]
    return {
      identity,
      title: dotted(id, title),
      isNeed: true,
      body: (width) => (problem ? wrap(width, ...sentence(problem, 'bad')) : []),
      options: [
        ...boxes,
        { id: 'approve', label: [span(t.card.approve)], run: approve },
        { id: 'continue', label: goOn, run: () => putAside.add(identity) },
      ],
      keys: boxes.length > 0 ? t.card.keysWithBoxes : t.card.keys,
    }
  }

  function current(): Picker | null {
    const first = shown()
    picker = first ? (picker ?? new Picker(() => sheetOf(shown() ?? first), new Map(), redraw)) : null
    return picker
  }

  return {
    count: () => pending().length,
    isShown: () => shown() !== undefined,
    hasSelection: () => Boolean(current()?.selected()),
    view: (room) => current()?.view(room) ?? null,
    next() {
      const now = shown()
      if (now) putAside.add(identityOf(now))
      if (!shown()) putAside.clear()
      picker = null
    },
    press(key) {
      const open = current()
      if (!open) return false
      const selected = open.selected()
      const isArrow = key.name === 'up' || key.name === 'down'
      if (selected === null) {
        if (isArrow) open.select(key.name === 'up' ? 'approve' : 'continue')
        return isArrow
      }
      if (isArrow || key.name === 'enter') open.press(key, 0)
      else if (key.text === ' ' && selected.startsWith('box')) open.press({ name: 'enter' }, 0)
      else {
        open.select(null)
        return key.name === 'escape'
      }
      return true
    },
  }
}
