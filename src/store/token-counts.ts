import { sql } from 'kysely'
import type { Db } from './db.ts'
import { prepared } from './prepared.ts'
import type { Tables } from './tables.ts'

const addTokens = prepared((db, row: Tables['token_counts']) =>
  db
    .insertInto('token_counts')
    .values(row)
    .onConflict((on) =>
      on.columns(['day', 'task_id']).doUpdateSet({ tokens: sql`token_counts.tokens + excluded.tokens` }),
    ),
)

export async function addTaskTokens(db: Db, day: string, taskId: string, tokens: number): Promise<void> {
  await addTokens(db, { day, task_id: taskId, tokens })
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
