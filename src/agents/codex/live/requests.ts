import * as z from 'zod'
import type { Dialog } from '../../../rules/facts.ts'
import type { DialogReply } from '../../../rules/tasks/task.ts'
import type { RequestId } from './rpc.ts'

/** Starts the ref of a dialog that no line of the rollout will close. */
export const UNRECORDED = 'request-'
export const FILE_CHANGE = 'item/fileChange/requestApproval'

/** A dialog that the app-server has put to all its clients. */
export interface OpenRequest {
  id: RequestId
  threadId: string
  dialog: Dialog
  /** What to reply. Null where only the terminal can. */
  resultFor: ((reply: DialogReply) => object) | null
  isReplied?: boolean
}

type Reading = Pick<OpenRequest, 'dialog' | 'resultFor'>

/** The tool call that a request is about, as it was announced. */
export const itemSchema = z.object({
  id: z.string(),
  type: z.string(),
  changes: z.array(z.object({ path: z.string(), diff: z.string().default('') })).default([]),
})

export type Item = z.infer<typeof itemSchema>

const common = z.object({ threadId: z.string(), itemId: z.string().optional(), reason: z.string().nullish() })
const commandSchema = common.extend({
  approvalId: z.string().nullish(),
  command: z.string().nullish(),
  networkApprovalContext: z.object({ host: z.string() }).nullish(),
  additionalPermissions: z.unknown().optional(),
})
const fileChangeSchema = common.extend({ itemId: z.string(), grantRoot: z.string().nullish() })
const permissionsSchema = common.extend({ permissions: z.record(z.string(), z.unknown()) })
const questionsSchema = common.extend({
  itemId: z.string(),
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      isSecret: z.boolean().default(false),
      options: z.array(z.object({ label: z.string(), description: z.string().default('') })).nullish(),
    }),
  ),
})
const elicitationSchema = common.extend({
  serverName: z.string(),
  message: z.string().default(''),
  url: z.string().optional(),
  _meta: z
    .object({ codex_approval_kind: z.string(), tool_name: z.string(), tool_params: z.unknown().optional() })
    .nullable()
    .catch(null),
})

function decision({ granted }: DialogReply): object {
  return { decision: granted ? 'accept' : 'decline' }
}

function inLines(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n')
}

function asJson(value: unknown): string {
  return value ? JSON.stringify(value, (_, inner: unknown) => inner ?? undefined) : ''
}

/** Codex wraps each command for the person's shell, and hides that in its own dialog too. */
export function unwrapped(command: string): string {
  const quoted = /^\/(?:[\w.-]+\/)*(?:ba|z)?sh -l?c ((?:'[^']*'|"(?:[^"\\]|\\.)*"|[\w@%+=:,./-])+)$/s.exec(command)?.[1]
  const unquote = (_: string, single?: string, double = ''): string => single ?? double.replace(/\\([$`"\\])/g, '$1')
  return quoted?.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"/gs, unquote) ?? command
}

function readCommand(params: z.infer<typeof commandSchema>, spareRef: string): Reading {
  const { itemId, approvalId, reason = null, networkApprovalContext: network } = params
  const ref = itemId && !approvalId && !network ? itemId : spareRef
  const command = inLines(unwrapped(params.command ?? ''), network?.host, asJson(params.additionalPermissions))
  return {
    dialog: { kind: 'permission', ref, tool: network ? 'network' : 'shell', command, reason },
    resultFor: decision,
  }
}

/** The request does not say what would change. Nobody is asked to grant that unseen. */
function readFileChange(
  { itemId: ref, reason = null, grantRoot }: z.infer<typeof fileChangeSchema>,
  item?: Item,
): Reading {
  const changes = item?.changes ?? []
  const command = inLines(...changes.flatMap(({ path, diff }) => [path, diff]), grantRoot) || (reason ?? '')
  return {
    dialog: { kind: 'permission', ref, tool: 'apply_patch', command, reason },
    resultFor: changes.length > 0 ? decision : null,
  }
}

function readPermissions({ permissions, reason = null }: z.infer<typeof permissionsSchema>, ref: string): Reading {
  const wanted = Object.fromEntries(Object.entries(permissions).filter(([, value]) => value !== null))
  return {
    dialog: { kind: 'permission', ref, tool: 'request_permissions', command: asJson(wanted), reason },
    resultFor: ({ granted }) => ({ permissions: granted ? wanted : {}, scope: 'turn' }),
  }
}

function readQuestions({ itemId: ref, questions: asked }: z.infer<typeof questionsSchema>): Reading {
  const questions = asked.map(({ question, options }) => ({ text: question, choices: options ?? [], multiple: false }))
  const resultFor = (reply: DialogReply): object => {
    const given = reply.granted ? reply.answers : []
    return { answers: Object.fromEntries(asked.map(({ id }, at) => [id, { answers: given.slice(at, at + 1) }])) }
  }
  return {
    dialog: { kind: 'question', ref, questions, blocking: true },
    // An answer given in Vigie is journalled.
    resultFor: asked.some(({ isSecret }) => isSecret) ? null : resultFor,
  }
}

export function terminalQuestion(ref: string, text: string): Dialog {
  return { kind: 'question', ref, questions: [{ text, choices: [], multiple: false }], blocking: true }
}

/** Either leave to call an MCP tool, or a server's own form or sign-in. */
function readElicitation(
  { serverName, message, url, _meta: meta }: z.infer<typeof elicitationSchema>,
  ref: string,
): Reading {
  if (meta?.codex_approval_kind !== 'mcp_tool_call')
    return { dialog: terminalQuestion(ref, inLines(`${serverName}: ${message}`, url)), resultFor: null }
  const tool = `${serverName}.${meta.tool_name}`
  return {
    dialog: { kind: 'permission', ref, tool, command: asJson(meta.tool_params), reason: message },
    resultFor: ({ granted }) => ({ action: granted ? 'accept' : 'decline', content: null, _meta: null }),
  }
}

/** Null for a request that is no dialog, such as a call to one of the terminal's own tools. */
export function readRequest(method: string, params: unknown, spareRef: string, item?: Item): Reading | null {
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return readCommand(commandSchema.parse(params), spareRef)
    case FILE_CHANGE:
      return readFileChange(fileChangeSchema.parse(params), item)
    case 'item/permissions/requestApproval':
      return readPermissions(permissionsSchema.parse(params), spareRef)
    case 'item/tool/requestUserInput':
      return readQuestions(questionsSchema.parse(params))
    case 'mcpServer/elicitation/request':
      return readElicitation(elicitationSchema.parse(params), spareRef)
    default:
      return null
  }
}
