/** Phrases are separated by commas, and each list holds English, French and Japanese, since people mix them. */

export const NEGATIONS = `no, not, nope, nah, never, none, neither, nor, nothing, nobody, without, don't, doesn't, didn't,
  won't, wouldn't, can't, cannot, couldn't, shouldn't, mustn't, isn't, aren't, wasn't, weren't, haven't, hasn't, ain't,
  needn't, hardly, avoid, refrain, against,
  non, nan, ne, pas, jamais, rien, aucun, aucune, sans, ni, nullement, évite, évitez, interdit, hors de question,
  ない, なく, なかっ, なし, ません, ず, るな, くな, いいえ, ううん, いや, だめ, ダメ, 駄目, 不, 無, 未, 禁止, 結構, いらん, 違, ng,
  nicht, nein, kein, nee, niet, nunca, nao, nie, 别, 没, 👎, ❌, 🚫, ⛔, 🛑, ✋, 🙅`

export const QUESTIONS = `?, ¿, ❓, ❔, 🤔, what, what's, why, how, who, which, where, whether, wonder, wondering, should, could,
  would, shall, did, does, can you, can i, can we, can it, may i, may we, do you, do we, do i, will you, will it,
  will this, will that, is it, is this, is that, is there, are you, are we, are they, has it, have you, was it,
  est-ce, qu'est-ce, pourquoi, quoi, combien, quel, quelle, quels, quelles, lequel, laquelle, peux-tu, pouvez-vous,
  peut-on, puis-je, dois-je, faut-il, veux-tu, as-tu, pourrais, pourriez, devrait, devrais,
  ですか, ますか, のか, うか, いいか, たか, るか, かな, かしら, っけ, なぜ, なんで, 何, いつ, どうし, どう思, どうで, どれ, どの, どちら`

export const CONDITIONS = `if, when, whenever, once, after, afterwards, before, unless, until, till, provided, providing,
  assuming, as long as, as soon as, in case, on condition, subject to, depending, pending, but, except, only, instead,
  rather, however, though, although, otherwise, or, first, later, tomorrow, tonight, yet, next week, wait, hold, maybe,
  perhaps, probably, might, guess, suppose, think, unsure, hmm, kidding, monday, tuesday, wednesday, thursday, friday,
  saturday, sunday, minutes, hour, hours, o'clock,
  si, s'ils, quand, lorsque, lorsqu'il, dès, une fois, après, avant, sauf, à moins, à condition, pourvu, tant que,
  sous réserve, au cas, jusqu'à, mais, seulement, uniquement, plutôt, sinon, ou, d'abord, plus tard, demain, ce soir,
  attends, attendez, attend, peut-être, je pense, je crois, lundi, mardi, mercredi, jeudi, vendredi, heure, heures,
  たら, だら, なら, れば, えば, けば, せば, てば, めば, ると, 場合, もし, 後, あと, てから, でから, 前に, まで, 次第, 限り, 条件, 時, とき, けど,
  けれど, ただし, でも, しかし, ですが, ますが, だが, 以外, だけ, のみ, 代わり, 先に, 明日, 来週, まだ, 待, 保留, かも, たぶん, 多分`

/** Beside a yes, these take it back, or show that the message reports something rather than asks for it. */
export const MISGIVINGS = `wrong, bad, failed, fails, failing, broke, broken, conflict, conflicts, risky, dangerous, said,
  says, wrote, writes, asked, asks, wants, is a, is the, was,
  faux, mauvais, échoué, cassé, conflit, conflits, risqué, a dit, a écrit, demande de,
  失敗, 競合, 危, と言, って言, と書, しまった, てある, ている, てる, てた, ていた`

export const REFUSALS = `stop, cancel, abort, abandon, reject, deny, decline, drop, skip, forget, scrap, undo, revert,
  arrête, arrêtez, annule, annulez, abandonne, refuse, oublie, laisse tomber,
  やめ, 止め, 中止, 停止, キャンセル, 却下, 拒否, 取り消, 見送`

/** What may stand between the start of a clause and its verb. */
export const LEADS = `now, also, you can, you may, we can, feel free to, go ahead and, let's, i, i want you to, i want to,
  you're free to, you are free to, you're allowed to, you are allowed to, ok to, okay to, fine to, good to,
  maintenant, aussi, tu peux, vous pouvez, on peut, on, je, le, la, les, l', lui, leur, merci de`

function politely(stems: string): string {
  const endings = ['して', 'します', 'しよう', 'しましょう', 'お願い', 'をお願い', 'でお願い', 'ok']
  return stems
    .split(',')
    .flatMap((stem) => endings.map((ending) => stem.trim() + ending))
    .join(',')
}

/** `first` counts at the start of a clause, where an order has its verb. Japanese marks an order by its ending. */
export const VERBS = {
  approve: {
    first: `approve, approved, accept, accepted, confirm, confirmed, allow, allowed, go ahead, go for it, proceed, do it,
      approuve, approuvé, j'approuve, accepte, j'accepte, valide, validé, confirme, autorise, j'autorise, vas-y, allez-y`,
    anywhere: `${politely('承認, 許可')}, 進めて`,
  },
  launch: {
    first: 'launch, start, run, kick off, lance, lancez, lancer, démarre, démarrez, démarrer',
    anywhere: `${politely('起動, 開始, 実行, スタート')}, 始めて`,
  },
  merge: {
    first: 'merge, land, ship, merger, mergez, fusionne, fusionnez, fusionner',
    anywhere: politely('マージ, merge'),
  },
  deploy: {
    first: 'deploy, release, publish, ship, déploie, déployez, déployer, publie, publiez, publier, mets en prod',
    anywhere: politely('デプロイ, リリース, 公開, deploy'),
  },
  push: {
    first: 'push, commit and push, pousse, poussez, pousser',
    anywhere: politely('プッシュ, push'),
  },
  endDay: {
    first: `end the day, end of day, end of the day, call it a day, wrap up, close the day, done for today, done for the day,
      we're done for today, we are done for today, i'm done for today, that's it for today, that's all for today,
      fin de journée, termine la journée, clôture la journée, c'est tout pour aujourd'hui, c'est fini pour aujourd'hui`,
    anywhere: '今日はここまで, 今日は終わり, 今日は終了, 本日は終了',
  },
  cancel: {
    first: `cancel, abandon, abort, deny, drop, kill, stop, scrap, give up,
      annule, annulez, annuler, abandonne, abandonnez, abandonner, arrête, arrêtez, arrêter, laisse tomber`,
    anywhere: `${politely('キャンセル, 中止, 破棄, 停止')}, やめて, 止めて, 取り消して`,
  },
  resume: {
    first: `resume, restart, relaunch, continue, retry, revive, bring back, pick up,
      reprends, reprenez, reprendre, relance, relancez, relancer, redémarre, continuez, continuer`,
    anywhere: `${politely('再開, 再起動')}, 続けて`,
  },
  add: {
    first: 'add, register, track, ajoute, ajoutez, ajouter, enregistre',
    anywhere: politely('追加, 登録'),
  },
  remove: {
    first: 'remove, forget, delete, drop, retire, retirez, retirer, supprime, supprimez, supprimer, enlève, oublie',
    anywhere: `${politely('削除')}, 外して, 消して`,
  },
  withdraw: {
    first: `withdraw, leave out, take out, pull, drop, remove, cancel, retire, retirez, retirer, enlève, annule, annulez`,
    anywhere: `${politely('撤回, 削除, キャンセル')}, 取り下げて, 外して, 取り消して`,
  },
  record: {
    first: `record, add, append, write, note, log, accept, own, ajoute, ajoutez, ajouter, enregistre, enregistrez, écris,
      écrivez, consigne`,
    anywhere: `${politely('記録, 追記, 追加')}, 書いて`,
  },
  tidy: {
    first: `tidy, clean, clear, sort out, close, dismiss, reword, rephrase, sharpen, join, group, combine, withdraw, correct,
      range, rangez, ranger, nettoie, nettoyez, fais le ménage, ferme, fermez, fermer, reformule, reformulez, regroupe,
      regroupez, retire, retirez, corrige, corrigez`,
    anywhere: `${politely('整理, 訂正')}, 片付けて, 閉じて, まとめて, 言い換えて, 取り下げて`,
  },
  rename: {
    first: 'rename, call, name, change the name, renomme, renommez, renommer, appelle, nomme',
    anywhere: `${politely('変更, リネーム, 改名')}, 変えて`,
  },
  tell: {
    first: `tell, say to, ask, send, pass on, forward, relay, let it know, remind, instruct, amend, answer, reply,
      dis, dites, dire, demande, demandez, demander, envoie, envoyer, transmets, transmettre, préviens, prévenir, répondre,
      rappelle, amende, réponds`,
    anywhere: `${politely('指示, 連絡, 回答, 返信')}, 伝えて, 言って, 送って, 頼んで, 答えて`,
  },
  report: {
    first: `show me, tell me, give me, remind me, summarise, summarize, explain, status, any news,
      montre-moi, dis-moi, donne-moi, rappelle-moi, explique, expliquez`,
    anywhere: `${politely('要約, 説明')}, 教えて, 見せて`,
  },
}

/** The other forms of these verbs, in which they are spoken of and not ordered. */
export const SPOKEN_OF = {
  merge: 'merging, merged, fusion, マージ',
  deploy:
    'deploying, deployed, deployment, releasing, publishing, prod, production, déploiement, デプロイ, リリース, 公開',
}

/** Beside `COMMON`, what may follow the verb of an order that says no more than "do it". */
export const PRONOUNS = 'it, em, up, le, la, ça'

/** They make a verb of telling a request for news. */
export const TO_ONESELF = 'me, us, if, whether, moi, nous, si'

/** Found in titles and in orders alike, so they point at nothing. */
export const COMMON = `the, this, that, these, those, them, they, its, one, ones, two, both, all, any, each, other, and, for,
  from, with, into, onto, about, you, your, our, are, can, will, now, also, too, task, tasks, card, proposal, agent, plan,
  which, what, who, how, should, shall, would, could, use, have, has, was, want, need, not, but, there, here, everything,
  right away, straight away, quel, quelle, est, pas, faut, utiliser, maintenant,
  les, des, une, ces, cette, celle, celui, lui, leur, tout, tous, toutes, pour, avec, dans, sur, que, qui, tâche, tâches,
  タスク, カード, エージェント, プラン, 提案, 承認, 起動, 開始, 実行, マージ, デプロイ, 中止, キャンセル, 再開, 全部, 両方`
