import { sql } from 'kysely'
import type { Db } from './db.ts'

type Counted<Column extends string> = (Record<Column, string> & { count: number })[]

export interface Counts {
  tasks: Counted<'label' | 'host'>
  asks: Counted<'kind'>
  effects: Counted<'kind' | 'host'>
  dispatches: Counted<'channel' | 'status'>
}

export async function countsBy(db: Db): Promise<Counts> {
  const count = sql<number>`count(*)`.as('count')
  return {
    tasks: await db
      .selectFrom('tasks')
      .select(['label', 'host', count])
      .where('label', '!=', 'absorbed')
      .groupBy(['label', 'host'])
      .execute(),
    asks: await db.selectFrom('asks').select(['kind', count]).where('ended_at', 'is', null).groupBy('kind').execute(),
    effects: await db.selectFrom('effects').select(['kind', 'host', count]).groupBy(['kind', 'host']).execute(),
    dispatches: await db
      .selectFrom('dispatches')
      .select(['channel', 'status', count])
      .groupBy(['channel', 'status'])
      .execute(),
  }
}
