import { sql } from 'kysely'
import type { Db } from './units.ts'

export async function addTaskTokens(db: Db, day: string, taskId: string, tokens: number): Promise<void> {
  await db
    .insertInto('token_counts')
    .values({ day, task_id: taskId, tokens })
    .onConflict((on) =>
      on.columns(['day', 'task_id']).doUpdateSet({ tokens: sql`token_counts.tokens + excluded.tokens` }),
    )
    .execute()
}

export interface TokenSum {
  day: string
  goal: string | null
  spender: 'tasks' | 'manager'
  tokens: number
}

/** Since a day. A turn of the manager counts for the goal that it drove, or for the goal of the task that it followed. */
export async function tokenSums(db: Db, since: string): Promise<TokenSum[]> {
  const { rows } = await sql<TokenSum>`
    select day, goal, spender, sum(tokens) as tokens from (
      select day, tasks.goal, 'tasks' as spender, tokens
        from token_counts left join tasks on tasks.id = task_id where day >= ${since}
      union all
      select day, case when lane = 'goal' then subject else tasks.goal end, 'manager', tokens
        from turn_counts left join tasks on tasks.id = subject where day >= ${since}
    ) as spent group by day, goal, spender`.execute(db)
  return rows.map((row) => ({ ...row, tokens: Number(row.tokens) }))
}
