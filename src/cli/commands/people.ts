import { type Command, Option } from 'commander'
import type { Api } from '../../app/api.ts'
import { isLocal } from '../../client/client.ts'
import { connect } from '../connection.ts'
import { clockTime, printable, show, styled, warn } from '../output.ts'
import { jsonCommand, listCommand } from './command.ts'

type Person = Api['POST /api/people/{id}']['output']

const ROLES: Person['role'][] = ['owner', 'member', 'viewer']

function personLine({ name, role, status, email, slack }: Person): string {
  const details = [status === 'active' ? role : `${role}, ${status}`, email, slack && `Slack ${slack}`]
  return `${styled('bold', name)}  ${printable(details.filter(Boolean).join('  '))}`
}

/** An empty value takes the field off. */
function orNull<Written extends string>(written: Written | undefined): Written | null | undefined {
  return written === '' ? null : written
}

function warnIfLocal(link: string): void {
  if (isLocal(link))
    warn('This link only works on this machine; set "publicUrl" in config.yaml to reach Vigie from another.')
}

function addOwnCommands(program: Command): void {
  jsonCommand(program, 'me', 'show or change your profile, and print your calendar feed')
    .option('--name <name>', 'your name')
    .option('--email <address>', 'where reminders and ended tasks are sent ("" for nowhere)')
    .option('--language <code>', 'en, fr or ja ("" for that of each browser)')
    .action(async ({ json, name, email, language }) => {
      const isChanged = [name, email, language].some((given) => given !== undefined)
      const me = await (isChanged
        ? connect()('POST /api/me', { name, email: orNull(email), language: orNull(language) })
        : connect()('GET /api/me'))
      show({ json }, me, () => [
        personLine(me),
        `Language: ${me.language ?? 'that of each browser'}`,
        `Calendar: ${me.calendar}`,
      ])
    })

  jsonCommand(program, 'link', 'print the link that signs your phone in, with its QR code').action(async (options) => {
    const { link } = await connect()('GET /api/me')
    const code = process.stdout.isTTY && !options.json ? [(await import('uqr')).renderUnicodeCompact(link)] : []
    show(options, { link }, () => [...code, link])
    warnIfLocal(link)
  })
}

export function addPeopleCommands(program: Command): void {
  addOwnCommands(program)
  const people = program.command('people').description('list, invite, change and remove people')
  listCommand(people, 'list the people').action(async (options) => {
    show(options, await connect()('GET /api/people', { limit: 1000 }), ({ items }) => items.map(personLine))
  })
  jsonCommand(people, 'invite <name>', 'print a link that lets one person in, once')
    .addOption(new Option('--role <role>', 'their role (default: member)').choices(ROLES))
    .action(async (name: string, options) => {
      const invited = await connect()('POST /api/invitations', { name, role: options.role })
      show(options, invited, ({ link, invitedUntil }) => [
        personLine(invited),
        link,
        `It works once, until ${clockTime(invitedUntil ?? '')}.`,
      ])
      warnIfLocal(invited.link)
    })
  jsonCommand(people, 'set <name>', 'change somebody')
    .option('--name <name>', 'their new name')
    .addOption(new Option('--role <role>', 'their new role').choices(ROLES))
    .option('--email <address>', 'their e-mail address ("" for none)')
    .option('--slack <id>', 'the Slack member ID that answers in their name ("" for none)')
    .action(async (id: string, { json, name, role, email, slack }) => {
      const changed = await connect()('POST /api/people/{id}', {
        id,
        name,
        role,
        email: orNull(email),
        slack: orNull(slack),
      })
      show({ json }, changed, () => [personLine(changed)])
    })
  jsonCommand(people, 'revoke <name>', 'revoke their token; a new invitation lets them back in').action(
    async (id: string, options) => {
      show(options, await connect()('POST /api/people/{id}/revoke', { id }), ({ name }) => [
        `${printable(name)} is signed out everywhere.`,
      ])
    },
  )
  jsonCommand(people, 'remove <name>', 'remove somebody').action(async (id: string, options) => {
    show(options, await connect()('DELETE /api/people/{id}', { id }), ({ name }) => [`Removed ${printable(name)}.`])
  })
}
