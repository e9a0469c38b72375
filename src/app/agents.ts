import type { AgentAdapter, AgentProgram } from '../agents/adapter.ts'
import { builtInAdapters } from '../agents/built-in.ts'
import { commandAdapter } from '../agents/command/index.ts'
import { findProgram } from '../host/programs.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Settings } from '../settings/workspace-settings.ts'

export interface Agent {
  name: string
  adapter: AgentAdapter
  program: AgentProgram
}

interface Configuration {
  settings: Settings
  env: Record<string, string>
}

export function adapterOf(name: string): AgentAdapter {
  return builtInAdapters.get(name) ?? commandAdapter
}

export function agentNames({ settings }: Configuration): string[] {
  return [...new Set([...builtInAdapters.keys(), ...Object.keys(settings.agents)])]
}

/** Works for an agent that has left the settings too, since its tasks may still be running. */
export function agentNamed({ settings, env }: Configuration, name: string): Agent {
  const configured = Object.hasOwn(settings.agents, name) ? settings.agents[name] : undefined
  const program = { command: configured?.command ?? [name], env: { ...env, ...configured?.env } }
  return { name, adapter: adapterOf(name), program }
}

export async function isInstalled({ program }: Agent): Promise<boolean> {
  return (await findProgram(program.command[0] ?? '', program.env)) !== null
}

export async function installedAgent(configuration: Configuration, name: string): Promise<Agent> {
  const known = agentNames(configuration)
  if (!known.includes(name)) throw new Refusal('invalid', 'agent_unknown', { agent: name, known: known.join(', ') })
  const agent = agentNamed(configuration, name)
  if (await isInstalled(agent)) return agent
  throw new Refusal('invalid', 'agent_missing', { agent: name, command: agent.program.command[0] ?? name })
}

/** The configured one, else the first that is installed. */
export async function defaultAgentName(configuration: Configuration): Promise<string> {
  const names = agentNames(configuration)
  if (configuration.settings.defaultAgent) return configuration.settings.defaultAgent
  for (const name of names) if (await isInstalled(agentNamed(configuration, name))) return name
  return names[0] ?? ''
}

export async function installedAgentNames(configuration: Configuration): Promise<string[]> {
  const names = agentNames(configuration)
  const found = await Promise.all(names.map((name) => isInstalled(agentNamed(configuration, name))))
  return names.filter((_, index) => found[index])
}
