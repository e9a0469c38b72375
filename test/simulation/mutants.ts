export interface Mutant {
  name: string
  /** The one that must catch it, and words from what it says. */
  checker: string
  says: RegExp
  file: string
  /** An expression that the file holds exactly once, and what is put in its place. */
  from: string
  to: string
}

/** Each breaks, in the product's own code, a rule that a checker guards. */
export const MUTANTS: Mutant[] = [
  {
    name: 'a silent agent stays working',
    checker: 'labels',
    says: /shows working .* but it is idle/,
    file: 'src/rules/tasks/label.ts',
    from: 'now < (worksUntil(task, policy) ?? Infinity)',
    to: 'true',
  },
  {
    name: 'a dialog answered in the terminal leaves its ask open',
    checker: 'labels',
    says: /is open though its dialog has/,
    file: 'src/rules/asks/dialog-endings.ts',
    from: 'wasVigies(pending, outcome)',
    to: 'true',
  },
  {
    name: 'an ask ends with no reason',
    checker: 'ask endings',
    says: /with no reason/,
    file: 'src/rules/asks/lifecycle.ts',
    from: '{ ...ending, at: change.now, actor: change.actor }',
    to: '{ ...ending, why: undefined, at: change.now, actor: change.actor }',
  },
  {
    name: 'any typed text closes a question',
    checker: 'ask endings',
    says: /reason that is not true/,
    file: 'src/rules/asks/typed.ts',
    from: 'namedChoice(words, ask.choices)',
    to: '0',
  },
  {
    name: 'a repeated question is a new ask',
    checker: 'asked once',
    says: /is asked by both/,
    file: 'src/rules/tasks/reports.ts',
    from: 'fingerprint(question)',
    to: 'change.unit.askCount',
  },
  {
    name: 'a message is sent again with no look in the transcript',
    checker: 'answers',
    says: /has read .* 2 times/,
    file: 'src/rules/tasks/agent-facts.ts',
    from: 'messageArrived(change, fact.id, fact.at)',
    to: 'undefined',
  },
  {
    name: 'an answer is recorded and not handed on',
    checker: 'answers',
    says: /never reached the agent/,
    file: 'src/rules/asks/answers.ts',
    from: 'tellAgent(change, answerAsMessage(ask, verb, answer), ask.id)',
    to: 'undefined',
  },
  {
    name: 'a message is delivered as soon as it is sent',
    checker: 'proof',
    says: /is delivered/,
    file: 'src/rules/messages/delivery.ts',
    from: "message.send = { startedAt: change.now, stage: 'complete' }",
    to: "setStatus(change, message, 'delivered', null)",
  },
  {
    name: 'the certifier overlooks amendments',
    checker: 'certificates',
    says: /without having read/,
    file: 'src/rules/certificates/record-checks.ts',
    from: 'missedAmendments(task)',
    to: '[]',
  },
  {
    name: 'the manager never stands back',
    checker: 'standing back',
    says: /after a person typed/,
    file: 'src/rules/following/limits.ts',
    from: 'backAt > now',
    to: 'false',
  },
]
