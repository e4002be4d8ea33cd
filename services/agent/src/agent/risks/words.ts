import { Risk } from '@watch-and-learn/contracts';

const risks = Risk.options;

/** Verbs as they open a caption or a request. */
const english: Record<Risk, string> = {
  pay: `pay|buy|purchase|donate|subscribe|transfer|withdraw(?! (?:\\S+ ){0,2}consent)|charge|bid|rent|renew|upgrade|top up|
    (?:re|pre-?)?order(?! (?:by|history|status|details?|summary|number|tracking|#?\\d))|book|
    (?:place|submit|confirm|complete|make|finish|authori[sz]e) (?:\\S+ ){0,2}(?:order|purchase|payment|booking|bid|donation|transfer)`,
  delete: `delete|remove(?! (?:all |the )?(?:filter|formatting))|erase|destroy|purge|wipe|discard|trash|terminate|revoke|uninstall|get rid of|
    (?:move to|empty) (?:the )?(?:trash|bin)|clear (?:all|history|data|completed)|
    (?:close|cancel|deactivate) (?:\\S+ )?(?:account|subscription|order|booking|membership)`,
  send: 'send|resend|post|publish|tweet|invite',
};

/** In these languages the verb need not come first. */
const elsewhere: Record<Risk, string> = {
  pay: `(?:be)?zahlen?|kaufen?|bestellen?|payer|achet(?:er|ez)|achète|commander|pagar?|comprar?|acquista|betalen|kopen|
    оплати(?:ть)?|купи(?:ть)?`,
  delete: `löschen?|entfernen?|supprime[rz]?|efface[rz]?|eliminar?|borrar?|excluir|apagar|rimuovi|verwijder(?:en)?|usuń|
    удали(?:ть)?`,
  send: `(?:ab)?senden?|(?:ab)?schicken?|veröffentlichen?|envoye[rz]|envoie|publier|enviar?|envía|publicar?|invia|verzenden|
    versturen|wyślij|отправ(?:ь|ить)`,
};
const unspaced: Record<Risk, RegExp> = {
  pay: /支付|付款|购买|購入|支払|결제|구매/,
  delete: /删除|刪除|削除|삭제/,
  send: /发送|傳送|送信|投稿|보내기|전송/,
};

function compile(verbs: Record<Risk, string>, opening: string): (text: string) => Risk[] {
  const patterns = new Map(
    risks.map((risk) => [
      risk,
      new RegExp(`${opening}(?:${verbs[risk].replace(/\n */g, '')})(?![\\p{L}\\p{N}])`, 'iu'),
    ]),
  );
  return (text) => risks.filter((risk) => patterns.get(risk)?.test(text));
}

const lead = '(?:(?:yes|ok|permanently|really|also|confirm|then)\\P{L}+)*';
const opensWith = compile(english, `^[^\\p{L}\\p{N}]*${lead}`);
const hasOther = compile(elsewhere, '(?<!\\p{L})');

function inOtherLanguages(text: string): Risk[] {
  return [...hasOther(text), ...risks.filter((risk) => unspaced[risk].test(text))];
}

/** What a caption or one clause of a request calls for: “Pay now” does, and “Ways to pay” does not. */
export function risksCalledFor(text: string): Risk[] {
  return [...opensWith(text), ...inOtherLanguages(text)];
}

/** What a question such as “Really delete this order?” is about, by its first verb. */
export function riskSpokenOf(text: string): Risk | undefined {
  const plain = text
    .replace(/\b(?:delet(?:ed|ing|ion)|remov(?:ed|ing|al))\b/gi, 'delete')
    .replace(/\b(?:charged|payment)\b/gi, 'pay')
    .replace(/\b(?:sent|sending|published)\b/gi, 'send');
  const byVerb = [...plain.matchAll(/(?<!\b(?:the|this|that|your|an?|new|in) )\b\w/gi)].flatMap(({ index }) =>
    opensWith(plain.slice(index, index + 80)),
  );
  return (
    byVerb[0] ??
    inOtherLanguages(text)[0] ??
    (/can(?:not|['’]t) be undone|irreversible/i.test(text) ? 'delete' : undefined)
  );
}

const cookies = /\bcookies?\b/i;
const noticeWords =
  /\b(?:uses?|consent|privacy|policy|preferences|settings|browser|(?:web)?site|verwende\w*|utili[sz]\w*)\b/i;

/** What saying yes to a text would do. A cookie notice tells of much that its “Accept” does not do. */
export function riskOfAgreeing(text: string): Risk | undefined {
  if (!cookies.test(text) || !noticeWords.test(text)) return riskSpokenOf(text);
  const pointed = text
    .split(/(?<=[.!?])\s+/)
    .filter((sentence) => /\?|\p{Sc}|be undone|irreversible/iu.test(sentence) && !cookies.test(sentence));
  return riskSpokenOf(pointed.join(' '));
}

const hintWords: Record<Risk, RegExp> = {
  pay: /\b(?:pay|buy|purchase|place order)\b/,
  delete: /\b(?:del|delete|remove|trash|destroy|purge)\b|🗑/u,
  send: /\b(?:send|publish|paper plane)\b/,
};

/** What an id, a class, an icon or an address is named after. */
export function riskHintedAt(hints: string[]): Risk | undefined {
  const words = hints
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]/g, ' ')
    .toLowerCase();
  return risks.find((risk) => hintWords[risk].test(words));
}
