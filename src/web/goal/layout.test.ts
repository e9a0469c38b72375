import fc from 'fast-check'
import { expect, test } from 'vitest'
import { drawGraph } from './layout.ts'

const tasks = fc
  .array(fc.uniqueArray(fc.nat(12), { maxLength: 3 }), { minLength: 1, maxLength: 12 })
  .map((all) => all.map((waits, id) => ({ id: `t${id}`, dependsOn: waits.filter((n) => n < id).map((n) => `t${n}`) })))

test('no task covers another, and each dependency has an arrow that leads on', () => {
  fc.assert(
    fc.property(tasks, fc.constantFrom(320, 1000), (nodes, room) => {
      const { corners, node, arrows } = drawGraph(nodes, room)
      const places = [...corners.values()]
      for (const one of places) {
        const near = places.filter(({ x, y }) => Math.abs(x - one.x) < node.width && Math.abs(y - one.y) < node.height)
        expect(near).toEqual([one])
      }
      expect(arrows).toHaveLength(nodes.flatMap(({ dependsOn }) => dependsOn).length)
      const leadOn = (axis: 'x' | 'y') =>
        arrows.every(({ from, to }) => corners.get(from)[axis] < corners.get(to)[axis])
      expect(leadOn('x') || leadOn('y')).toBe(true)
    }),
    { numRuns: 30 },
  )
})

test('a chain runs down a phone, and a task that is not shown gets no arrow', () => {
  const chain = ['a', 'b', 'c'].map((id, index, ids) => ({ id, dependsOn: [ids[index - 1] ?? 'removed'] }))
  const { width, arrows } = drawGraph(chain, 320)
  expect(width).toBeLessThan(320)
  expect(arrows.map(({ from, to }) => from + to)).toEqual(['ab', 'bc'])
})
