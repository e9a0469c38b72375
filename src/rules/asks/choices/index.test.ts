import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tries } from '../../../../test/support/properties.ts'
import { namedChoice } from './index.ts'

// The cases are model-labelled. In a list of messages, "|" or a new line separates them.

const RENAME = ['Keep the old names', 'Rename the databases', 'Ask me later']
const list = (messages: string) => messages.split(/\s*[|\n]\s*/).filter(Boolean)

function cases(choices: string[], named: Record<number, string>, freeText = '') {
  describe(choices.join(' / '), () => {
    for (const [index, messages] of Object.entries(named)) {
      test.each(list(messages))(`%s is choice ${index}`, (typed) => {
        expect(namedChoice(typed, choices)).toBe(Number(index))
      })
    }
    test.each(['', ...list(freeText)])('"%s" is free text', (typed) => {
      expect(namedChoice(typed, choices)).toBeNull()
    })
  })
}

const ENGLISH_B = `B | b. | 2 | option B | go with B please | ok, let's do B | rename the databases | B please | (b) | b)
  let's go with the second one | I'll take B, thanks | choice 2 | #2 | "B" | 'b' | **B** | [2] | 2. | B! | Ｂ | ２ | ②
  ｏｐｔｉｏｎ　Ｂ | B: rename the databases | 2. Rename the databases | Rename the databases (B) | RENAME THE DATABASES.
  option 2 - rename the databases | rename databases | let's rename the databases | please rename the databases
  go ahead and rename the databases | second | the second | 2nd | the 2nd option | second one | option two | two
  number 2 | No.2 | option #2 | option number two | B it is | B works for me | B is fine | B sounds good | yes, B
  I’d go with B | lets go with b | let's just do B | I prefer option B | I choose B | we'll go for B | B, go ahead
  go ahead with B | proceed with option B | plan B | the B option | B 👍 | B 🙏🏽 | 2️⃣ | answer: B | my answer is B
  hi, B please, thank you! | B then | ok... B | use B | I vote for B | I'm going with B | sure, B | B thx | go B`

const FRENCH_B = `oui pour option B | la B | la 2 | le 2 | la deux | je choisis l'option B | je choisis l’option B
  va pour la deuxième | va pour la deuxieme | B s'il te plaît | B s il te plait | B sil vous plait | B stp | B merci
  on part sur B | partons sur la B | je prends la B | ok pour B | d'accord pour la 2 | le deuxième choix | la 2e
  la 2ème | la seconde | la seconde option | choix B | réponse B | reponse b | n°2 | numéro 2 | option n° 2 | « B »
  B me va | B, c'est parfait | c'est B | allons-y avec B | vas-y pour B | plutôt B | je préfère la B | l option B
  bon, alors B | go pour B | on fait B | B ! | B pour moi | je vais prendre la B | deuxième | fais B`

const JAPANESE_B = `Bでお願いします | B案で | 2番でお願いします | じゃあBで | Bにします | Bで | Bです | Ｂで。 | ２番 | 二番目で
  2つ目で | 2番目のやつで | 二つ目の案でお願いします | 案Bで | 選択肢Bでお願いします | 「B」でお願いします | ②で | ❷ | 第2案で
  Bでいきましょう | Bで進めてください | Bがいいです | Bでいいよ | Bの方でお願いします | はい、Bで | Bをお願いします | Bお願いします
  Bでよろしく | Bにしてください | Bを選びます | BでOK | BでOKです | Bで大丈夫です | では、B案でお願いいたします。 | ｵﾌﾟｼｮﾝB | Bで〜
  了解です、Bで | 2で | Bで問題ないです | Bのほうがいい | ふたつめで | Bで。ありがとうございます`

const FREE_TEXT = `not B | B? | A or B | B if the tests pass | add a test first | fix the 2 failing tests | ok | D | 4 | 0
  why do you prefer B | no, B | no B | no 2 | B, no | don't do B | do not use B | never B | anything but B | B but slowly
  maybe B | B I guess | probably B | B... | B… | B?! | is it B | should we go with B | do we go with B | what about B
  do you prefer B | A and B | A, B | A B | AB | A/B | 1 2 | 1,2 | 1-2 | 1.2 | 12 | 2b | -2 | .2 | +1 | !B | != B | ~~B~~
  /b | B++ | A: rename the databases | B then A | B first | B later | B unless it breaks | skip B | drop B | B is bad
  B is not fine | B 👎 | ❌ B | explain B | thanks for B | a second | one second | 1 second | just a second | take a second
  wait a second | pick one | choose one | the one | do the two | do the 2 | I'll go first | you first | last | pick a number
  pick a choice | a plan | A-OK | a good one | one is fine | yes | no | thanks | sounds good | go ahead | 👍 | rename
  don't rename the databases | rename the databases? | rename the databases tomorrow | I'll rename the databases
  rename the tables | the former | the recommended one | both | option | option D | the fourth one | 2 please, and add tests
  pas B | il a fini | à | à toi | à voir | on a | il y a | B mais pas tout de suite | B si les tests passent | B ou C
  non, B | surtout pas la B | tout sauf B | pourquoi B | B ? | peut-être B | une seconde | les deux | les 2 | la B et la C
  c'est bon | c est bon | c est bien | c ok | ok c parfait merci | d'accord | merci pour B | je ne veux pas B | je veux pas B
  B non | est-ce B | plus B | choisis un | tu préfères B | B plus tard
  Bはやめて | Bかな | B以外 | B以外で | Bじゃない | Bではない | Bではなく | Bですか | Bでいい？ | Bでいいですか | Bはいいです | Bはいい
  Bは結構です | Bは大丈夫です | AかB | AとB | Bなら | Bならいい | Bでもいい | Bかも | Bだけど | Bにしない | Bにしないで | Bはダメ
  なぜB | Bって何 | 2つ | 2つで | 2回 | 一番いいので | はい | お願いします | いいえ、B | ①② | Bですよね | Bの場合 | 最後で | 最初で`

cases(
  RENAME,
  {
    0: 'A | a | a. | a please | A is fine | go with a | 1 | first | the first one | la première | la A | le 1er | Aで | 最初の案で',
    1: [ENGLISH_B, FRENCH_B, JAPANESE_B].join('\n'),
    2: 'C | c merci | 3 | ask me later | the last one | la dernière | la 3e | 三番 | option C ok',
  },
  FREE_TEXT,
)

cases(
  ['Yes', 'No'],
  {
    0: 'yes | oui | はい | YES! | y | yep | yes please | ok yes | oui oui | oui merci | yes, go ahead | はい、お願いします | 1 | A',
    1: "no thanks | no | n | nope | non merci | いいえ | No, thank you. | I'd say no | いいえ、結構です | いいえでお願いします | 2",
  },
  `no idea | yes but wait for the backup | yes and no | yes no | yeah no | yes? | ok | no problem | no worries | no good
  no, go ahead | no, sounds good | no, do it | non, vas-y | いいえ、お願いします | yes, 2 | no 1 | no one | not yes | si | oui mais
  はいはい、でも | いいえ？ | of course not | thanks`,
)
cases(['Oui', 'Non'], { 0: 'yes | はい', 1: 'no | いいえ' })
cases(['Yes, delete it', 'No, keep it'], { 0: 'yes | oui | yes, delete it', 1: 'no | no keep it' }, 'yes, keep it')
cases(['Yes', "Yes, and don't ask again", 'No'], { 0: 'yes please', 1: 'yes and dont ask again' })
cases(['Yes, now', 'Yes, tonight', 'No'], { 0: 'yes now', 2: 'non' }, 'yes')
cases(['No cache', 'Redis'], { 0: 'no cache please', 1: 'yes, redis' }, 'no | no redis | yes | cache')
cases(['✅ Yes', '❌ No'], { 0: 'oui', 1: 'no' })
cases(['OK', 'Cancel'], { 0: 'ok | ok thanks', 1: 'cancel please' }, 'ok cancel')
cases(['Go ahead', 'Wait'], { 0: 'go ahead', 1: 'please wait' }, 'wait, go ahead')
cases(
  ['SQLite', 'Postgres'],
  { 1: 'postgres | use Postgres | the Postgres one | option postgres | postgresで | the latter | 後者で' },
  'postgres 15 | sqlite postgres',
)
cases(
  ['2', '4', '8'],
  { 0: 'A | the first one', 1: '4 | B', 2: '8 | 8 please | option 3' },
  '2 | 1 | 3 | two | option 2 | 16',
)
cases(['1', '2', '3'], { 1: '2 | option 2 | 2 please' })
cases(['1 day', '7 days'], { 0: '1', 1: '7 days' }, '2 | 2 days')
cases(['Retry 3 times', 'Wait', 'Stop'], { 1: '2', 2: 'C | option 3' }, '3')
cases(['1.5', '15', '-15'], { 0: '1.5', 1: '15.', 2: '-15 please' }, '1 5')
cases(['Go', 'C', 'Rust'], { 0: 'go | use go', 1: '2', 2: 'rust | go with rust' }, 'C | go rust')
cases(['C++', 'C#', 'Zig'], { 0: 'c++', 1: 'c# please', 2: '3' }, 'c')
cases(['B', 'A'], { 0: '1', 1: '2' }, 'A | B')
cases(['Plan B', 'Plan A'], { 0: '1' }, 'B | plan b')
cases(['Skip', 'Add a test', 'Both A and B'], { 0: 'A', 1: 'B | add a test', 2: 'both a and b' }, 'A and B')
cases(['A. Keep', 'B. Rename'], { 1: 'B | 2 | rename | B. Rename | option b: rename' }, 'A. Rename')
cases(['1) Keep', '2) Rename', '4) Drop'], { 1: '2 | B', 2: '4 | drop' })
cases(['B) Keep', 'A) Rename'], { 0: 'keep' }, 'A | B')
cases(['Redis (Recommended)', 'Files — slower'], { 0: 'redis | Redis (recommended) | the recommended one', 1: 'files' })
cases(['Node (LTS)', 'Node (current)'], { 0: 'node lts' }, 'node')
cases(['my_repo', 'my-repo'], { 0: 'my_repo', 1: 'my-repo' }, 'my repo')
cases(['Rename', "Don't rename", 'Why not both?'], { 0: 'rename', 1: 'dont rename', 2: 'why not both?' }, 'rename?')
cases(['Créer la table', 'Ne rien faire'], { 0: 'creer la table stp', 1: 'ne rien faire' }, 'ne pas créer la table')
cases(
  ['名前を変更する', '変更しない'],
  { 0: '名前を変更するでお願いします', 1: '変更しないで' },
  '変更しない？ | 名前を変更するかも',
)
cases(
  ['a', 'b', 'c', 'd', 'e'].map((letter) => `Use ${letter}.txt`),
  { 3: 'la 4e | 4e' },
  '4, E | 4 E',
)
cases(['Same', 'Same'], { 1: 'B' }, 'Same')
cases([], {}, 'A | 1')

describe('for any message', () => {
  const picksB = fc.constantFrom(...list([ENGLISH_B, FRENCH_B, JAPANESE_B].join('\n')))

  test('spaces around it, its case and its width change nothing', () => {
    const wide = (typed: string) =>
      typed.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0))
    fc.assert(
      fc.property(picksB, (typed) => {
        for (const variant of [` ${typed} \n`, typed.toUpperCase(), wide(typed)])
          expect(namedChoice(variant, RENAME)).toBe(1)
      }),
      tries(300),
    )
  })

  test('a negation, a question, a condition or a second choice makes it free text', () => {
    const spoiler = fc.constantFrom(
      ...list('not | pas | ない | ? | ？ | if | si | たら | but | mais | 以外 | or | option C | 3'),
    )
    fc.assert(
      fc.property(picksB, spoiler, fc.nat(), (typed, word, place) => {
        const parts = typed.split(' ')
        expect(namedChoice(parts.toSpliced(place % (parts.length + 1), 0, word).join(' '), RENAME)).toBeNull()
      }),
      tries(500),
    )
  })

  test('the result is null or an index, and a label never picks another choice', () => {
    const anyText = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }), picksB)
    fc.assert(
      fc.property(anyText, fc.array(anyText, { minLength: 1, maxLength: 5 }), (typed, choices) => {
        expect([null, ...choices.keys()]).toContain(namedChoice(typed, choices))
        if (choices[0]?.trim() === choices[0] && choices[0])
          expect([null, 0]).toContain(namedChoice(choices[0], choices))
      }),
    )
  })

  test.each(['ok ', 'B ', '.', '\u0301', 'はい'])('256 KiB of %j is free text', (piece) => {
    expect(namedChoice(`${piece.repeat(2 ** 18 / piece.length)}B`, RENAME)).toBeNull()
  })
})
