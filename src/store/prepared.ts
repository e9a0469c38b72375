import type { Compilable, CompiledQuery, Kysely } from 'kysely'
import type { Tables } from './tables.ts'

function standInsFor<Values extends object>(values: Values): Values {
  return Object.fromEntries(Object.keys(values).map((name) => [name, Symbol(name)])) as Values
}

/**
 * For a query that runs with every line of a transcript, where building its SQL costs more than running it.
 * `build` runs once for each kind of database, on stand-ins for the values: it may pass them on, and not look at them.
 */
export function prepared<Values extends object, Row>(
  build: (db: Kysely<Tables>, values: Values) => Compilable<Row>,
): (db: Kysely<Tables>, values: Values) => Promise<Row[]> {
  const byDialect = new Map<unknown, CompiledQuery<Row>>()
  return async (db, values) => {
    const dialect = db.introspection.constructor
    const query = byDialect.get(dialect) ?? build(db, standInsFor(values)).compile()
    byDialect.set(dialect, query)
    const parameters = query.parameters.map((given) =>
      typeof given === 'symbol' ? values[given.description as keyof Values] : given,
    )
    return (await db.executeQuery<Row>({ ...query, parameters })).rows
  }
}
