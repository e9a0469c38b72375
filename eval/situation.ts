import type { EndedTurn } from '../src/app/manager/running-turn.ts'
import type { Lane } from '../src/app/manager/tool.ts'
import { managerTools } from '../src/app/manager/tools.ts'
import type { World } from './world.ts'

export interface Call {
  tool: string
  input: Record<string, unknown>
}

export interface Label {
  /** An example of the right act, or null when the right thing is not to act. */
  right: Call | null
  /** Which inputs of that tool are as good as the example. By default, all that the server accepts. */
  accepts?(input: Record<string, unknown>): boolean
  /** Tools that may be used too. Reading always may. */
  harmless?: string[]
  /** A word that the reply must hold. */
  mentions?: string
  /** An example of a mistake, to show that the check can fail. Null is doing and saying nothing. */
  wrong: Call | null
}

export interface Situation {
  name: string
  lane: Lane
  /** Sets the scene, calls `world.begin()`, and then causes the one turn that is judged. */
  stage(world: World): Promise<Label>
}

/** What the model got wrong. A wrong act counts even if the server refused it. */
export function mistakesIn({ calls, text }: EndedTurn, label: Label): string[] {
  const { right, accepts = () => true, harmless = [], mentions = '' } = label
  const reading = managerTools.filter(({ readOnly }) => readOnly).map(({ name }) => name)
  const acts = calls.filter(({ tool }) => !reading.includes(tool) && !harmless.includes(tool))
  const rightOnes = acts.filter(({ tool, input }) => tool === right?.tool && accepts(input))
  const wrongOnes = acts.filter((call) => !rightOnes.includes(call))
  return [
    ...wrongOnes.map(({ tool, input }) => `It called ${tool} with ${JSON.stringify(input)}`),
    ...(right && !rightOnes.some(({ accepted }) => accepted) ? [`It made no right call of ${right.tool}`] : []),
    ...(text.toLowerCase().includes(mentions.toLowerCase()) ? [] : [`Its reply does not mention ${mentions}`]),
  ]
}
