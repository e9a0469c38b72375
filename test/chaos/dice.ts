import { createHash } from 'node:crypto'

/** Each name has its own stream, so that what one worker draws never depends on how fast the others go. */
export function createDice(seed: number, name: string) {
  let throws = 0
  const fraction = () => createHash('sha256').update(`${seed} ${name} ${throws++}`).digest().readUInt32BE() / 2 ** 32
  const below = (limit: number) => Math.floor(fraction() * limit)
  const shuffled = <Item>(items: Item[]) =>
    items
      .map((item) => ({ item, rank: fraction() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item)
  return { fraction, below, shuffled }
}

export type Dice = ReturnType<typeof createDice>
