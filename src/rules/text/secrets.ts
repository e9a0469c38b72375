import type { Text, TextParams } from './text.ts'

/** The first group of each is kept. They know secrets by their name or their shape, so they cannot know them all. */
const SECRETS = [
  /(\b(?:[A-Z0-9_]{0,40}(?:TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY)[A-Z0-9_]{0,40})=|--(?:token|password|api-key)[= ])(?:"[^"\n]*"|'[^'\n]*'|\S+)/g,
  /\b(Bearer )[\w.~+/=-]{16,}/g,
  /(:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
  /\b(gh[opsur]_|github_pat_|sk-|xox[abp]-|task\.\w{6}\.|person\.\w+\.\d+\.)[\w-]{20,}/g,
]

function masked(value: TextParams[string]): TextParams[string] {
  if (typeof value === 'number') return value
  if (typeof value === 'string') return SECRETS.reduce((words, secret) => words.replace(secret, '$1•••'), value)
  return Array.isArray(value) ? value.map(withoutSecrets) : withoutSecrets(value)
}

/** For the journal, which is kept for ever and quotes commands and output. */
export function withoutSecrets({ code, params }: Text): Text {
  return { code, params: Object.fromEntries(Object.entries(params).map(([name, value]) => [name, masked(value)])) }
}
