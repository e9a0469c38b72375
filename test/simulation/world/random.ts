/** The simulation's only source of chance: a counter, stirred by multiplications and shifts. */
export class Random {
  private counter: number

  constructor(seed: number) {
    this.counter = seed
    // Neighbouring seeds must not give the same numbers a step apart.
    this.counter = Math.floor(this.fraction() * 2 ** 32)
  }

  fraction(): number {
    this.counter = (this.counter + 0x9e3779b9) | 0
    const once = Math.imul(this.counter ^ (this.counter >>> 16), 0x85ebca6b)
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35)
    return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32
  }

  chance(probability: number): boolean {
    return this.fraction() < probability
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1))
  }

  /** Each order of magnitude is as likely as the next, so that races and long waits both happen. */
  duration(shortest: number, longest: number): number {
    return Math.round(shortest * (longest / shortest) ** this.fraction())
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item
  pick<Item>(items: readonly Item[]): Item | undefined
  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.between(0, items.length - 1)]
  }

  weighted<Name extends string>(weights: Partial<Record<Name, number>>): Name {
    const entries = Object.entries(weights) as [Name, number][]
    let left = this.fraction() * entries.reduce((sum, [, weight]) => sum + weight, 0)
    for (const [name, weight] of entries) {
      left -= weight
      if (left < 0) return name
    }
    throw new RangeError('No choice has any weight')
  }
}
