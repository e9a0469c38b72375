import { createTransport } from 'nodemailer'
import { cut, type Letter, oneLine, printable, type Receipt, SEND_WITHIN_MS } from './channel.ts'

const BODY_CHARACTERS = 50_000

/** Plain text only, so that nothing an agent wrote is rendered. */
export async function sendEmail(
  { smtp, from }: { smtp: string; from: string },
  to: string,
  letter: Letter,
): Promise<Receipt> {
  const timeouts = { connectionTimeout: SEND_WITHIN_MS, greetingTimeout: SEND_WITHIN_MS, socketTimeout: SEND_WITHIN_MS }
  const transport = createTransport({ url: smtp, ...timeouts })
  const { name, heading, body, link } = letter
  const parts = [name, heading, ...(body ? [cut(body, BODY_CHARACTERS)] : []), `${link.label}: ${link.url}`]
  try {
    await transport.sendMail({
      from: { name: 'Vigie', address: from },
      to: { name: '', address: to },
      messageId: `<${letter.id}@${from.split('@')[1]}>`,
      subject: cut(oneLine(`${name}: ${heading}`), 200),
      text: printable(parts.join('\n\n')),
      headers: { 'Auto-Submitted': 'auto-generated' },
    })
    return { result: 'sent' }
  } catch (error) {
    const { responseCode = 0, message } = error as Error & { responseCode?: number }
    return responseCode >= 500
      ? { result: 'refused', problem: message }
      : { result: 'again', problem: message, afterMs: null }
  } finally {
    transport.close()
  }
}
