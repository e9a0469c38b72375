import { Argument, type Command } from 'commander'
import { connect } from '../connection.ts'
import { print, printable } from '../output.ts'

/** Each asks `vigie` itself, so that it never falls behind the commands. With no answer, the shell offers files. */
const SCRIPTS = {
  bash: `_vigie() {
  local word
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do COMPREPLY+=("$(printf %q "$word")"); done < <(vigie complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _vigie vigie`,
  zsh: `_vigie() {
  local -a found
  found=(\${(f)"$(vigie complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)\${(@)found//:/\\\\:}/$'\\t'/:}")
  if (( $#found )); then _describe vigie found; else _files; fi
}
compdef _vigie vigie`,
  fish: `function __vigie
  set -l word (commandline -ct)
  vigie complete -- (commandline -opc)[2..-1] "$word" 2>/dev/null
end
complete -c vigie -e
complete -c vigie -f -n '__vigie | string length -q' -a '(__vigie)'`,
}

type Candidate = [word: string, description: string]

async function namesOf(what: string, command: Command): Promise<Candidate[]> {
  const group = command.parent?.name()
  if (what === 'repo' || (what === 'name' && group === 'repo'))
    return (await connect()('GET /api/repos')).items.map(({ name, path }) => [name, path])
  if (what === 'agent') return (await connect()('GET /api/workspace')).agents.map(({ name }) => [name, ''])
  if (!['id', 'task', 'parent'].includes(what) || group !== 'vigie') return []
  return (await connect()('GET /api/tasks')).items.map(({ id, title }) => [id, title])
}

async function candidates(command: Command, [word = '', ...rest]: string[]): Promise<Candidate[]> {
  const help = command.createHelp()
  const child = command.commands.find((known) => known.name() === word)
  if (child && rest.length > 0) return candidates(child, rest)
  const before = [word, ...rest].slice(0, -1)
  const takesValue = (flag?: string): Command['options'][number] | undefined =>
    command.options.find(({ long, required }) => required && long === flag)
  const option = takesValue(before.at(-1))
  if (option) return option.argChoices?.map((choice) => [choice, '']) ?? namesOf(option.name(), command)
  if ((rest.at(-1) ?? word).startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description])
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((known) => [known.name(), known.description()])
  const operands = before.filter((given, index) => !given.startsWith('-') && !takesValue(before[index - 1]))
  const argument = command.registeredArguments[operands.length]
  return argument?.argChoices?.map((choice) => [choice, '']) ?? namesOf(argument?.name() ?? '', command)
}

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes commands in your shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => print(SCRIPTS[shell]))

  program.command('complete [words...]', { hidden: true }).action(async (words: string[]) => {
    const found = await candidates(program, words).catch(() => [])
    const matching = found.filter(([word]) => word.startsWith(words.at(-1) ?? ''))
    print(...matching.map((parts) => parts.map((part) => printable(part).replace(/\s/g, ' ')).join('\t')))
  })
}
