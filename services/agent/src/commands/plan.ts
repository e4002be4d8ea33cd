import { randomUUID } from 'node:crypto';
import type { Command, CommandTask, PodSecret } from '@watch-and-learn/contracts';
import { hiddenSecret, type Planned } from '../runs/planned.ts';
import { maskQuotations } from './grammar/clauses.ts';
import { parseCommands } from './grammar/parse.ts';
import { searchUrl, siteAt, type Sites } from './sites.ts';

/** “Code” and “card” count only where they name the field itself, unlike in “the code editor”. */
const secretField =
  /pass\s?(?:word|code|phrase)|\b(?:pass|pwd|pin|otp|2fa|mfa|cvv|cvc|ssn|secret|token|api key)\b|\b(?:card|code)\b(?! (?!(?:number|no|field|box|input|text ?box|again|for|from|in|on|next)\b)\w)/i;
const openField =
  /\b(?:zip|postal|post|area|country|promo|coupon|discount|product|source)\s+code\b|\bname on (?:the )?card\b/gi;

/** `secretValues` are secrets in whatever field they are typed. */
export function planCommands(
  text: string,
  sites: Sites,
  secretValues: string[] = [],
): Planned<CommandTask> | undefined {
  const parsed = parseCommands(text, sites);
  if (!parsed) return undefined;

  const secrets: PodSecret[] = [];
  const commands: Command[] = [];
  let shownText = '';
  let shownUpTo = 0;
  for (const { command, valueSpan } of parsed) {
    if (
      command.type === 'type' &&
      valueSpan &&
      command.value &&
      (secretField.test(command.field?.replace(openField, '') ?? '') || secretValues.includes(command.value))
    ) {
      // In “into username and hunter2 for password”, which word is the secret is not known.
      if (/,| and /i.test(maskQuotations(command.field ?? ''))) return undefined;
      const secret = { name: randomUUID(), value: command.value };
      secrets.push(secret);
      commands.push({ ...command, value: '', secret: secret.name });
      shownText += text.slice(shownUpTo, valueSpan.start) + hiddenSecret;
      shownUpTo = valueSpan.end;
    } else {
      commands.push(onSameSite(command, commands.at(-1), sites));
    }
  }
  shownText += text.slice(shownUpTo);
  const progress = { position: 0, attempt: 0, handActions: [], done: [] };
  return { task: { kind: 'command', id: randomUUID(), text: shownText, commands, ...progress }, secrets, shownText };
}

/** “Go to YouTube and search for cats” never means the search engine. */
function onSameSite(command: Command, previous: Command | undefined, sites: Sites): Command {
  if (command.type !== 'search' || previous?.type !== 'navigate') return command;
  const address = siteAt(previous.url, sites)?.search;
  return address
    ? { type: 'navigate', url: searchUrl(address, command.query) }
    : { type: 'search', query: command.query };
}
