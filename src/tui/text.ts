import type { AskView, GoalView } from '../app/api.ts'

const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`

/** By the verb that starts the tool's name. */
const DOING: Record<string, string> = {
  list: 'Looking at the records',
  read: 'Reading the records',
  propose: 'Writing a proposal',
  revise: 'Revising the proposal',
  draft: 'Drafting the goal',
  approve: 'Checking your approval',
  answer: 'Checking your answer',
  ask: 'Writing a question',
  tell: 'Writing to an agent',
  amend: 'Writing an amendment',
}

export const t = {
  name: 'Vigie',
  noTerminal: '`vigie chat` needs a terminal; run it from one, or use the page, which `vigie` opens.',
  welcome: 'Say what you want done. `/make-goal` turns the conversation into a goal.',
  earlier: 'Earlier messages are on the page.',
  tooSmall: 'Make the window larger.',
  leftBusy: 'The manager goes on; `vigie chat` or the page shows its reply.',
  unsent: 'This may not have been sent:',
  commands: [{ name: '/make-goal', purpose: 'Draft a goal from this conversation' }],

  input: {
    placeholder: 'Write to the manager',
    viewer: 'You are a viewer: you can read, but not write or approve.',
    sending: 'Sending…',
    kept: (why: string): string => `${why} Your text is kept.`,
    lost: 'Vigie is not answering; reconnecting… `vigie` starts it if it has stopped.',
    off: 'The manager is off, and spends nothing. Enter offers to turn it on.',
    retry: (time: string): string => `The manager tries again at ${time}. Enter tries now, Esc gives up.`,
    complete: 'Tab completes',
    hidden: (count: number): string => counted(count, 'more line'),
    asks: (count: number): string =>
      count === 0 ? 'Ctrl+R asks' : `Ctrl+R ${count} ${count === 1 ? 'needs' : 'need'} you`,
    goals: (count: number): string => `Ctrl+G ${count === 0 ? 'goals' : counted(count, 'goal')}`,
    cards: (count: number): string => `Tab ${counted(count, 'card')}`,
    newLine: 'Ctrl+J new line',
    quit: 'Ctrl+C quit',
  },

  turn: {
    thinking: 'Thinking',
    writing: 'Writing',
    doing: (tool: string): string => `${DOING[tool.split('_')[0] ?? ''] ?? 'Working'} (${tool})`,
    seconds: (count: number): string => `${count} s`,
    waiting: (count: number): string => `${counted(count, 'message')} queued`,
    stop: 'Esc stops',
    stopped: 'Stopped.',
    above: (count: number): string => `… ${counted(count, 'line')} above, shown whole at the end`,
  },

  thread: {
    about: (card: string): string => `On “${card}”`,
    evidence: (words: string): string => `You wrote: ${words}`,
    howToAnswer: 'Type your answer, or choose it with Ctrl+R.',
    needsYou: 'Ctrl+R answers it',
  },

  card: {
    approve: 'Approve',
    continue: 'Continue',
    continueHint: 'keep talking; it stays pending',
    mayMergeAndDeploy: 'May merge and deploy without asking',
    planFirst: 'plan first',
    autonomy: { default: '', edits: 'edits freely', full: 'full autonomy' },
    after: (numbers: number[]): string => `after ${numbers.join(', ')}`,
    keys: '↑ Approve · ↓ Continue · Enter decides',
    keysWithBoxes: '↑ Approve, then the boxes · ↓ Continue · Enter decides',
    noneTicked: 'Tick one task at least.',
    status: {
      pending: 'pending',
      approved: 'approved',
      done: 'approved',
      cancelled: 'cancelled',
      replaced: 'replaced',
    },
    replacedBy: (id: string): string => `replaced by ${id}`,
  },

  sheet: {
    listKeys: '↑↓ select · Enter opens · Esc closes',
    keys: '↑↓ select · Enter decides · Esc goes back',
    keysWithField: '↑↓ select, or type · Enter sends · Esc goes back',
    fieldKeys: 'Enter goes on · Esc goes back',
    backKeys: 'Esc goes back',
    cancel: 'Cancel',
    working: 'Working…',
    changed: 'This has just changed: read it again.',
    scroll: (first: number, last: number, count: number): string =>
      `Lines ${first}–${last} of ${count} · PgUp PgDn scroll`,
    readToEnd: 'Read it to its end first, with PgDn.',
  },

  asks: {
    title: 'Needs you',
    none: 'Nothing needs you.',
    kind: {
      permission: 'Permission',
      blocked: 'Blocked',
      question: 'Question',
      plan: 'Plan',
      confirm: 'Confirm',
      deploy: 'Deploy',
      merge: 'Merge',
      review: 'Review',
      control: 'Control',
    } satisfies Record<AskView['kind'], string>,
    gone: 'This was settled elsewhere.',
    isDefault: 'the default',
    defaultIs: (answer: string): string => `The default is “${answer}”.`,
    due: (time: string): string => `Due ${time}.`,
    typed: (time: string): string => `You wrote in the terminal at ${time}.`,
    inTerminal: (taskId: string): string => `This is settled in the agent’s terminal: \`vigie attach ${taskId}\`.`,
    close: 'Close',
    closeHint: 'without answering',
    closePr: 'Close the PR',
    confirmClosePr: 'Close this pull request without merging it?',
    answered: (name: string, title: string, answer: string): string => `${name}: ${title} → ${answer}`,
  },

  goals: {
    title: 'Goals',
    none: 'No goal is running or paused. `/make-goal` drafts one.',
    gone: 'This goal has ended.',
    state: ({ execution, progress }: GoalView): string =>
      execution === 'paused' ? 'Paused' : progress === 'awaiting_merge' ? 'Awaiting merge' : 'Running',
    tasks: (done: number, total: number): string => `${done} of ${counted(total, 'task')} done`,
    branch: (repo: string, branch: string, target: string): string => `${repo}: ${branch} into ${target}`,
    act: { pause: 'Pause', resume: 'Resume', abort: 'Abort' },
    hint: { pause: 'running tasks go on; new ones are held', resume: 'handle what was held', abort: 'for good' },
    done: { pause: 'Paused', resume: 'Resumed', abort: 'Aborted' },
    run: (count: number): string => `Run ${counted(count, 'waiting task')}`,
    ran: 'Released the waiting tasks of',
    receipt: (deed: string, title: string): string => `${deed} “${title}”`,
    whyAbort: (title: string): string => `Why abort “${title}”?`,
    reason: 'The reason',
    reasonIs: (reason: string): string => `Reason: ${reason}`,
  },

  manager: {
    title: 'Turn the manager on?',
    cost: 'It runs on your own agent and its login, and spends its tokens.',
    noAgent: 'It needs Claude Code or Codex, and neither is installed; `vigie doctor` says how to mend that.',
    turnOn: (agent: string): string => `Turn it on with ${agent}`,
    isOn: (agent: string): string => `The manager is on, with ${agent}.`,
  },
}
