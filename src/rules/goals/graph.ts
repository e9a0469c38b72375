import { Refusal } from '../refusal.ts'

/** Orders the names so that each comes after those it depends on, and refuses a cycle by naming it. */
export function inDependencyOrder(dependencies: Map<string, string[]>): string[] {
  const ordered = new Set<string>()
  function visit(name: string, path: string[]): void {
    if (ordered.has(name) || !dependencies.has(name)) return
    if (path.includes(name))
      throw new Refusal('invalid', 'goal_cycle', { cycle: [...path.slice(path.indexOf(name)), name].join(' → ') })
    for (const dependency of dependencies.get(name) ?? []) visit(dependency, [...path, name])
    ordered.add(name)
  }
  for (const name of dependencies.keys()) visit(name, [])
  return [...ordered]
}
