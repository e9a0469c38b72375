/** What the page writes for an agent to read, which is English in every language. */
export const forAgents = {
  aboutEarlier: (commit: string, code: string, text: string): string =>
    `(Written at commit ${commit}, where the line read: ${code.trim()}) ${text}`,
  feedback: (id: number, author: string, text: string): string =>
    `Address feedback #${id}, from ${author}:\n\n${text.replace(/^/gm, '> ')}\n\nOnce you have shipped the fix, call resolve_feedback with id ${id}.`,
}
