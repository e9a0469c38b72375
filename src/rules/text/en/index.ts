import { host } from './host.ts'
import { settings } from './settings.ts'

export const english = { verbatim: '{{words}}', ...host, ...settings } as const
