import { sql } from 'kysely'
import { Refusal } from '../rules/refusal.ts'
import type { Db } from './db.ts'
import type { Engine } from './engine.ts'

/** Append only: a released migration never changes. The SQL must be valid on both SQLite and PostgreSQL. */
export const MIGRATIONS: string[][] = [
  [
    `create table workspace (
      id integer primary key, secret text not null, revision bigint not null, journal_count bigint not null,
      changed_in bigint not null, state text not null)`,
    `create table people (
      id text primary key, name text not null, role text not null, token_epoch integer not null,
      status text not null, invited_until bigint, email text, slack text, language text)`,
    'create table devices (endpoint text primary key, person text not null references people (id), state text not null)',
    `create table dispatches (
      number bigint primary key, channel text not null, status text not null, state text not null)`,
    'create index dispatches_by_status on dispatches (channel, status, number)',
    'create table feedback (number bigint primary key, handled integer not null, state text not null)',
    `create table repos (
      name text not null, host text not null, path text not null, created_at bigint not null,
      primary key (name, host), unique (host, path))`,
    `create table nodes (
      name text primary key, seen_at bigint not null, silent integer not null, draining integer not null,
      state text not null)`,
    `create table tasks (
      id text primary key, position bigint not null unique, revision bigint not null, host text not null, repo text,
      goal text, title_folded text not null, label text not null, phase text not null, conversation text,
      followed integer not null, holds_slot integer not null,
      deadline_at bigint, due_at bigint, absorbed_into text, state text not null)`,
    'create index tasks_by_revision on tasks (revision)',
    'create index tasks_by_label on tasks (label, position)',
    'create index tasks_by_phase on tasks (phase, position)',
    'create index tasks_by_repo on tasks (repo, position)',
    'create index tasks_by_goal on tasks (goal, position) where goal is not null',
    'create index tasks_by_conversation on tasks (conversation)',
    'create index tasks_by_deadline on tasks (deadline_at) where deadline_at is not null',
    'create index tasks_by_due_date on tasks (due_at) where due_at is not null',
    'create index tasks_followed on tasks (followed)',
    'create index tasks_in_slots on tasks (holds_slot, host)',
    `create table asks (
      id text primary key, subject text not null, kind text not null, ref text not null, status text not null,
      live integer not null, ended_at bigint, state text not null)`,
    `create unique index asks_open_once on asks (subject, kind, ref) where status = 'open'`,
    'create index asks_by_subject on asks (subject, live)',
    'create index asks_by_end on asks (ended_at)',
    `create table messages (
      id text primary key, task_id text not null references tasks (id), position bigint not null,
      live integer not null, state text not null)`,
    'create index messages_by_task on messages (task_id, live, position)',
    `create table chat_entries (
      conversation text not null, number bigint not null, type text not null, written_at bigint not null,
      folded text not null, state text not null, primary key (conversation, number))`,
    'create index chat_entries_by_time on chat_entries (conversation, type, written_at)',
    'create table journal (number bigint primary key, subject text not null, state text not null)',
    'create index journal_by_subject on journal (subject, number)',
    `create table effects (
      subject text not null, kind text not null, host text not null, revision bigint not null,
      primary key (subject, kind))`,
    `create table turn_counts (
      day text not null, lane text not null, subject text not null, turns integer not null, idle integer not null,
      failed integer not null, tokens bigint not null, primary key (day, lane, subject))`,
    `create table token_counts (
      day text not null, task_id text not null, tokens bigint not null, primary key (day, task_id))`,
    `create table cursors (
      task_id text not null references tasks (id), path text not null, state text not null,
      primary key (task_id, path))`,
    `create table units (
      id text primary key, kind text not null, position bigint not null, active integer not null,
      deadline_at bigint, state text not null)`,
    'create index units_by_kind on units (kind, active, position)',
    'create index units_by_deadline on units (deadline_at) where deadline_at is not null',
    'create table notices (number bigint primary key, subject text not null, state text not null)',
  ],
]

export const LATEST_FORMAT = MIGRATIONS.length

/** How many migrations the database has had. It writes nothing. */
export async function formatOf(db: Db): Promise<number> {
  if (!(await tableNames(db)).includes('migrations')) return 0
  return (await sql`select number from migrations`.execute(db)).rows.length
}

/** Vigie's own, without those of the job queue. */
export async function tableNames(db: Db): Promise<string[]> {
  const tables = await db.introspection.getTables()
  return tables.filter(({ schema = 'public', isView }) => schema === 'public' && !isView).map(({ name }) => name)
}

export async function applyMigration(trx: Db, number: number, migrations = MIGRATIONS): Promise<void> {
  await sql`create table if not exists migrations (number integer primary key)`.execute(trx)
  for (const statement of migrations[number - 1] ?? []) await sql.raw(statement).execute(trx)
  await sql`insert into migrations (number) values (${number})`.execute(trx)
}

/** Each migration commits with its number, so a crash leaves the database at one format or the next. */
export async function migrate(
  { db, place }: Engine,
  backUp?: (format: number) => Promise<void>,
  migrations = MIGRATIONS,
): Promise<void> {
  // One cheap query at almost every start.
  const known = await sql`select number from migrations`.execute(db).catch(() => null)
  const format = known?.rows.length ?? (await formatOf(db))
  if (format > migrations.length) throw new Refusal('conflict', 'database_newer', { home: place })
  if (format > 0 && format < migrations.length) await backUp?.(format)
  for (let number = format + 1; number <= migrations.length; number++) {
    await db.transaction().execute((trx) => applyMigration(trx, number, migrations))
  }
}
