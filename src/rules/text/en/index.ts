import { host } from './host.ts'

export const english = { verbatim: '{{words}}', ...host } as const
