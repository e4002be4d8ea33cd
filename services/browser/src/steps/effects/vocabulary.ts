import { fold } from '../../page/matching/words.ts';

/** Whole words, with `*` for any ending. Scripts without spaces match anywhere. */
function anyOf(words: string): (text: string) => boolean {
  const patterns = words.split(/,\s*/).map((word) => {
    const pattern = word.replaceAll('*', '\\p{L}*').replaceAll("'", "['’]");
    return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(word)
      ? pattern
      : `(?<!\\p{L})${pattern}(?!\\p{L})`;
  });
  const expression = new RegExp(patterns.join('|'), 'u');
  return (text) => expression.test(fold(text));
}

export const tellsOfRemoval = anyOf(`deleted, removed, archived, discarded, trashed, cancell?ed, erased, gone,
  unsubscribed, gelöscht, entfernt, supprimé*, eliminad*, eliminat*, verwijderd, удал[её]н*, 削除しました, 已删除`);

const tellsOfKeeping = anyOf(`saved, stored, created, added, sent, submitted, updated, published, posted, uploaded,
  booked, reserved, placed, received, confirmed, approved, accepted, registered, subscribed, recorded, applied, changed,
  renamed, moved, assigned, scheduled, invited, paid, kept, filed, noted, gespeichert, erstellt, angelegt,
  hinzugefügt, gesendet, aktualisiert, übernommen, gebucht, enregistré*, créé*, ajouté*, envoyé*, guardad*, cread*, enviad*,
  añadid*, salvat*, salv[oa], opgeslagen, zapisan*, сохран[её]н*, добавлен*, 保存しました, 登録しました, 已保存, 저장되었`);

const tellsOfSuccess = anyOf(`success*, succeeded, thank, thanks, done, completed?, all set, got it, up to date,
  on (its|their) way, erfolgreich, danke, vielen dank, succès, merci, éxito, correctamente, gracias, successo, grazie, sucesso,
  obrigad*, bedankt, успешно, спасибо, 成功, 完了, 완료`);

export const greets = anyOf('welcome');

/** Words for an outcome, from which a rewording picks another. */
export function tellsOfOutcome(text: string): boolean {
  return tellsOfKeeping(text) || tellsOfRemoval(text) || tellsOfSuccess(text);
}

export function tellsOnlyOfKeeping(text: string): boolean {
  return tellsOfKeeping(text) && !tellsOfRemoval(text);
}

/** Words that mean trouble wherever they stand. */
export const tellsOfFailure =
  anyOf(`error, errors, failed, failure, invalid, cannot, can't, couldn't, could not, unable,
  denied, refused, went wrong, incorrect, sorry, oops, forbidden, unauthori[sz]ed, unavailable, try again, timed out,
  not (saved|found|allowed|permitted|authori[sz]ed), (session|token) (has )?expired, already (exists|taken|in use),
  fehler*, fehlgeschlagen, ungültig*, erreur*, échec, échoué*, invalide, inválid*, no se pudo, errore, erro, falha,
  fout, mislukt, błąd, ошибк*, не удалось, エラー, 失敗, できません, 错误, 失败, 오류, 실패`);

/** Words that mean trouble in a notice, and are ordinary elsewhere. */
export const tellsOfObstacle =
  anyOf(`not, \\p{L}+n't, nothing, wrong, already, required, must, unsaved, rejected, declined,
  taken, duplicate, expired, exceeded, exceeds, locked, problem, conflict, insufficient, too (long|short|many|large),
  out of stock, sold out, no longer, read-only, nicht, bereits, pas, déjà, impossible, no se, non, não, niet, nie, не`);

/** They tell a message from its opposite. Some mean other things in other languages, so they are no sign of trouble. */
export const negates = anyOf(`never, kein*, aucun*, ningun*, ningún, nessun*, geen, ei, ikke, inte, ej, nem, değil*,
  není, nelze, nebyl*, δεν, tidak, không, לא, لا, لم, नहीं, ません, 未, 无法, 못`);

/** Words that make less of a success. */
export const hedges = anyOf(`draft, drafts, pending, queued, waitlist*, waiting, review, partly, partially, offline,
  locally, no changes, but`);

export const namesDraft = anyOf('draft, drafts, autosave');

/** In an address: what is sent there is looked at, and not kept. */
export const namesTrial = anyOf('preview, validate, validation, check, search, suggest*');
