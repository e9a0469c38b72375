/** The text of a file as any editor may save it: UTF-8 or UTF-16, with or without a BOM, any line ending. */
export function decode(source: string | Uint8Array): string {
  const content = typeof source === 'string' ? undoWrongDecoding(source) : decodeBytes(source)
  return content.replace(/^\uFEFF+/, '').replace(/\r+\n|\r/g, '\n')
}

function decodeBytes(bytes: Uint8Array): string {
  const [first, second] = bytes
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder('utf-16le').decode(bytes)
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder('utf-16be').decode(bytes)
  return new TextDecoder().decode(bytes)
}

/** UTF-16 that was read as UTF-8, as git's output is, can be recovered when only its BOM was lost. */
function undoWrongDecoding(content: string): string {
  const body = content.replace(/^\uFFFD{2}/, '')
  return body.includes('\0') && !body.includes('\uFFFD') ? decodeBytes(Buffer.from(body)) : content
}
