import { execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { BUILT_CLI } from './sandbox.ts'
import type { Vigie } from './vigie.ts'

/** `vigie chat` at 80 by 24, in a tmux server of its own that ends with the test. */
export async function openChat(vigie: Vigie, extraEnv: Record<string, string> = {}) {
  const options = ['-u', '-f', '/dev/null', '-S', join(vigie.folder, `chat-${randomUUID().slice(0, 8)}`)]
  const env = { ...vigie.env, ...extraEnv }
  const tmux = (...args: string[]) => execFileSync('tmux', [...options, ...args], { env, encoding: 'utf8' })
  const command = `echo Earlier output; '${process.execPath}' '${BUILT_CLI}' chat; echo "Left with $?"; exec cat`
  tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', vigie.folder, command, ';', 'set', 'status', 'off')
  onTestFinished(() => void spawnSync('tmux', [...options, 'kill-server'], { env }))

  const chat = {
    tmux,
    screen: () => tmux('capture-pane', '-p'),
    /** With what has scrolled away. */
    all: () => tmux('capture-pane', '-p', '-S', '-'),
    count: (words: string) => chat.all().split(words).length - 1,
    format: (format: string) => tmux('display-message', '-p', format).trim(),
    keys: (...keys: string[]) => void tmux('send-keys', ...keys),
    type: (words: string) => chat.keys('-l', '--', words),
    paste: (words: string) => void tmux('set-buffer', '--', words, ';', 'paste-buffer', '-p'),
    shows: (words: string | RegExp) => expect.poll(chat.screen).toMatch(words),
    hides: (words: string | RegExp) => expect.poll(chat.screen).not.toMatch(words),
    send(words: string) {
      chat.type(words)
      chat.keys('Enter')
    },
  }
  await chat.shows('Ctrl+R')
  return chat
}
