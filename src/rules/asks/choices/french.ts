import type { Vocabulary } from './vocabulary.ts'

const ORDINALS = ['deux', 'trois', 'quatr', 'cinqu', 'six', 'sept', 'huit', 'neuv']

export const french: Vocabulary = {
  courtesy: `s'il te plaît, s'il vous plaît, stp, svp, merci, merci beaucoup, merci bien, merci d'avance, alors, donc,
    du coup, pour moi, plutôt, évidemment`,
  openers: 'bonjour, bonsoir, salut, bon, ben, bah, eh bien, finalement',
  assent: `oui, ouais, d'accord, d'acc, dac, entendu, parfait, super, très bien, bien sûr, ça marche, ça me va, ça roule,
    c'est bon, c'est parfait, c'est bien, c'est parti, allez, vas-y, allez-y, allons-y, on y va, fonce`,
  subjects: 'je, on, nous, je vais, on va, tu peux, vous pouvez, on peut',
  verbs: `choisis, choisit, choisissons, choisir, prends, prend, prenons, prenez, prendre, pars sur, part sur, partons sur,
    partez sur, partir sur, partirais sur, pars avec, part avec, fais, fait, faisons, faites, faire, utilise, utilisons,
    utilisez, utiliser, préfère, préférerais, veux, voudrais, vote, vote pour, retiens, retient, valide, dirais, disons,
    applique, j'opte pour, opte pour, optons pour, j'ai choisi, j'aimerais, va pour, go pour, go sur, ok pour, oui pour,
    d'accord pour, c'est bon pour, c'est parti pour, allons-y pour, allons-y avec, vas-y pour, vas-y avec, on y va avec,
    continue avec, c'est, ce sera, ça sera, mon choix, mon choix est, ma réponse, ma réponse est`,
  endings: '',
  verdicts: `me va, me va bien, me va très bien, me convient, ça me convient, convient, est bien, est très bien, ira,
    ira bien, ira très bien, fera l'affaire, me semble bien, me paraît bien`,
  articles: "le, la, l', ta, ton, votre",
  markers: 'le, la, option, loption, choix, réponse, numéro, lettre, solution, proposition, approche',
  counters: '',
  nouns: 'option, choix, réponse, solution, proposition, approche',
  sides: '',
  idioms: `c ok, c good, c cool, c parfait, c super, c très bien, c entendu, c d'accord, c pour moi, c oui, c go,
    d ok, a ok`,
  yes: 'oui, ouais, ouaip, o',
  no: 'non, nan, non non',
  numerals: [],
  cardinals: ['un, une', 'deux', 'trois', 'quatre', 'cinq', 'six', 'sept', 'huit', 'neuf'],
  ordinals: [
    'premier, première, 1er, 1re, 1ère',
    ...ORDINALS.map((stem, index) => {
      const number = index + 2
      return `${stem}ième, ${number}e, ${number}è, ${number}ème, ${number}ième${number === 2 ? ', seconde, 2nde' : ''}`
    }),
  ],
  last: 'dernier, dernière',
  formerAndLatter: ['', ''],
  recommended: 'recommandé, recommandée',
}
