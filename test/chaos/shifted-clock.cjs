// Preloaded into the server and into `vigie report`: only root could set the machine's own clock, and for everybody.
// $CLOCK_JUMPS names a file of `[{ at, byMs }]`, in real time. Timers are left alone, as they are by a real jump.
const { readFileSync, promises } = require('node:fs')

const RealDate = Date
const { stat } = promises

function shown(realTime) {
  const jumps = JSON.parse(readFileSync(process.env.CLOCK_JUMPS, 'utf8'))
  return jumps.reduce((time, { at, byMs }) => (at <= realTime ? time + byMs : time), realTime)
}

const now = () => shown(RealDate.now())

globalThis.Date = new Proxy(RealDate, {
  construct: (target, given, made) => Reflect.construct(target, given.length > 0 ? given : [now()], made),
  get: (target, name) => (name === 'now' ? now : target[name]),
})

promises.stat = async (...given) => {
  const found = await stat(...given)
  return typeof found.mtimeMs === 'number' ? Object.assign(found, { mtimeMs: shown(found.mtimeMs) }) : found
}
