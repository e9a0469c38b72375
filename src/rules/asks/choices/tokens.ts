const TOKEN = new RegExp(
  [
    // A sign, a decimal point or a leading "!" changes what a number or a word means.
    String.raw`(?:(?<![\p{L}\d])[-.])?\d+(?:[.,:]\d+)*`,
    String.raw`(?<!\S)!(?=[a-z\d])`,
    "l(?=')",
    String.raw`\p{sc=Latin}+(?:'\p{sc=Latin}+)*`,
    String.raw`\.\.`,
    String.raw`[^\s.,;:!'"“”„«»‹›\x60*_()[\]{}\-‐–—•、。・「」『』【】]`,
  ].join('|'),
  'gu',
)

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}\p{Enclosing_Mark}]/gu

/**
 * Words, numbers and symbols, with case, width, accents and quiet punctuation gone. Japanese has no spaces, so each of
 * its characters is a token. Any other symbol, such as "?" or "/", stays: a reading has to account for it.
 */
export function tokensOf(written: string): string[] {
  const plain = written
    .replace(/[№º]/g, (sign) => (sign === '№' ? '#' : '°'))
    .replace(/[‘’ʼ´]/g, "'")
    .replace(/[❶-❾]/g, (sign) => ` ${sign.charCodeAt(0) - '❶'.charCodeAt(0) + 1} `)
    .normalize('NFKC')
    .replace(INVISIBLE, '')
    .toLowerCase()
    .replace(/\bn°|\bno\.(?=\d)/g, '#')
    // "4e" is French for the fourth, but "4, E" names two choices.
    .replace(/(?<=\d)e(?![\p{sc=Latin}\d])/gu, 'eme')
    .replace(/(?<=\p{sc=Hiragana})[~〜ー]+(?![\p{L}\d])/gu, '')
  return (plain.match(TOKEN) ?? []).map(withoutAccents)
}

/** A lone letter keeps its accent: "à" is not choice A. */
function withoutAccents(token: string): string {
  return token.length === 1 ? token : token.normalize('NFD').replace(/'|\p{M}/gu, '')
}
