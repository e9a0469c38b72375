type Value = string | number | boolean | Value[] | { [key: string]: Value }

/** Settings for one launch, by dotted key. A table is merged into the person's own; anything else replaces theirs. */
export type Overrides = Record<string, Value>

function toml(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`
  // JSON's strings are TOML's, except that it leaves DEL bare.
  if (typeof value !== 'object') return JSON.stringify(value).replaceAll('\x7f', '\\u007f')
  const pairs = Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`)
  return `{${pairs.join(',')}}`
}

export function asFlags(overrides: Overrides): string[] {
  return Object.entries(overrides).flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`])
}
