import { Graph, type GraphLabel, layout, type Point } from '@dagrejs/dagre'

export interface Node {
  id: string
  dependsOn: string[]
}

export interface Drawing {
  width: number
  height: number
  node: { width: number; height: number }
  /** Each node's top left corner. */
  corners: Map<string, Point>
  /** From what is waited for, to what waits. */
  arrows: { from: string; to: string; path: string }[]
}

const NODE = { across: { width: 216, height: 72 }, down: { width: 146, height: 90 } }
const LAYER_GAP = 44
const NODE_GAP = 12

/** It leaves and arrives square to the nodes, and goes round those in between. */
function curveThrough(points: Point[], isAcross: boolean): string {
  return points
    .map(({ x, y }, index) => {
      const from = points[index - 1]
      if (!from) return `M${x},${y}`
      const middle = { x: (from.x + x) / 2, y: (from.y + y) / 2 }
      return isAcross
        ? `C${middle.x},${from.y} ${middle.x},${y} ${x},${y}`
        : `C${from.x},${middle.y} ${x},${middle.y} ${x},${y}`
    })
    .join(' ')
}

function draw(nodes: Node[], direction: keyof typeof NODE, align?: GraphLabel['align']): Drawing {
  const [node, isAcross] = [NODE[direction], direction === 'across']
  const gaps = { nodesep: NODE_GAP, edgesep: NODE_GAP, ranksep: LAYER_GAP }
  const graph = new Graph().setGraph({ ...gaps, rankdir: isAcross ? 'LR' : 'TB', align })
  for (const { id } of nodes) graph.setNode(id, { ...node })
  const links = nodes.flatMap(({ id: to, dependsOn }) =>
    dependsOn.filter((from) => graph.hasNode(from)).map((from) => ({ from, to })),
  )
  for (const { from, to } of links) graph.setEdge(from, to, {})
  layout(graph)

  const side = ({ x, y }: Point, sign: number): Point =>
    isAcross ? { x: x + (sign * node.width) / 2, y } : { x, y: y + (sign * node.height) / 2 }
  const arrows = links.map(({ from, to }) => {
    // The points come in turn between two layers and in the middle of one. Those in a layer are a lane through it.
    const lanes: Point[] = graph.edge(from, to).points.slice(1, -1)
    const through = lanes.flatMap((point, index) => (index % 2 ? [side(point, -1), side(point, 1)] : []))
    return { from, to, path: curveThrough([side(graph.node(from), 1), ...through, side(graph.node(to), -1)], isAcross) }
  })
  const cornerOf = ({ x, y }: Point): Point => ({ x: x - node.width / 2, y: y - node.height / 2 })
  const { width = 0, height = 0 } = graph.graph()
  return { width, height, node, arrows, corners: new Map(nodes.map(({ id }) => [id, cornerOf(graph.node(id))])) }
}

/** Left to right where that fits, else downwards, else whichever way is narrowest. */
export function drawGraph(nodes: Node[], room: number): Drawing {
  const across = draw(nodes, 'across')
  if (across.width <= room && (across.arrows.length > 0 || nodes.length === 1)) return across
  const down = draw(nodes, 'down')
  if (down.width <= room) return down
  const packed = (['UL', 'UR', 'DL', 'DR'] as const).map((align) => draw(nodes, 'down', align))
  return [down, ...packed].reduce((best, other) => (other.width < best.width ? other : best), across)
}
