/** What a Chrome recording's selectors say about an element. */
import type { RecorderStep, Target } from '@watch-and-learn/contracts';

const secretWords =
  /pass ?(?:word|wd|code|phrase|wort)|\b(?:pass|pwd?|pin|t?otp|[2m]fa|cv[cv]2?|csc|secret|token|api key|card ?(?:number|no)|(?:verification|security|auth\w*|recovery|backup|time) code|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord)\d*\b|пароль|密码|密碼|パスワード|비밀번호/;
/** What stands inside a control, and is clicked as part of it. */
const innerRoles = ['generic', 'image', 'img', 'none', 'paragraph', 'strong', 'emphasis', 'graphics-symbol'];

export function chainsOf({ selectors = [] }: RecorderStep): string[][] {
  return selectors.map((selector) => [selector].flat()).filter((chain) => chain.length > 0);
}

function isMarkup(chain: string[]): boolean {
  return chain.every((part) => !/^(?:aria|text)\//.test(part));
}

/** The words that it showed. For a field, they are what had been typed into it. */
export function shownText(step: RecorderStep): string | undefined {
  const last = chainsOf(step).map((chain) => chain.at(-1) ?? '');
  return (
    last
      .find((part) => part.startsWith('text/'))
      ?.slice('text/'.length)
      .trim() || undefined
  );
}

function ariaOf(step: RecorderStep): { name?: string; role?: string; within: string[] } {
  const chain = chainsOf(step).find((parts) => parts.every((part) => part.startsWith('aria/'))) ?? [];
  const parts = chain.map((part) => {
    const [, name = '', role] = /^aria\/(.*?)(?:\[role="([\w-]+)"\])?$/s.exec(part) ?? [];
    // An icon font's glyphs are part of Chrome's names, and not of ours.
    return {
      name:
        name
          .replace(/\p{Co}/gu, '')
          .replace(/\s+/g, ' ')
          .trim() || undefined,
      role,
    };
  });
  const isInner = parts.length > 1 && !parts.at(-1)?.name && innerRoles.includes(parts.at(-1)?.role ?? '');
  const own = isInner ? parts.slice(0, -1) : parts;
  return { ...own.at(-1), within: own.slice(0, -1).flatMap(({ name }) => name ?? []) };
}

function tagOf(selectors: string[][]): string | undefined {
  const tags = selectors.map((chain) => {
    const last = (chain.at(-1) ?? '').replace(/^pierce\//, '').replace(/\[[^\]]*\]|\([^)]*\)/g, '');
    return (last.startsWith('xpath/') ? /\/([a-z][\w-]*)$/ : /(?:^|\s)([a-z][\w-]*)\S*$/).exec(last)?.[1];
  });
  return tags.find(Boolean);
}

export function recordedTarget(step: RecorderStep): Target | undefined {
  const selectors = chainsOf(step).filter(isMarkup);
  const { name, role, within } = ariaOf(step);
  const tag = tagOf(selectors) ?? 'element';
  const isField = step.type === 'change' || ['input', 'textarea', 'select'].includes(tag);
  const text = isField || name ? undefined : shownText(step);
  if (selectors.length === 0 && !name && !text) return undefined;
  const own = selectors.map((chain) => chain.at(-1) ?? '').join('\n');
  const id = /(?:^|[\s/])#([\w-]+)$/m.exec(own)?.[1];
  const sentAs = /\[name=['"]?([^'"\]]+)['"]?\]$/m.exec(own)?.[1];
  return {
    ...{ tag, role, name, text },
    attributes: { ...(id && { id }), ...(sentAs && { name: sentAs }) },
    recorded: { selectors, ...(within.length > 0 && { within }), ...(step.frame?.length && { frame: step.frame }) },
  };
}

/** It has no name, text or attribute of its own. */
export function isOnlyPlaced(step: RecorderStep): boolean {
  const { name, text, recorded } = recordedTarget(step) ?? {};
  const isNamed = (chain: string[]): boolean => /(?:#[\w-]+|\[[^\]]+=[^\]]+\])$/.test(chain.at(-1) ?? '');
  return recorded !== undefined && !name && !text && !recorded.selectors.some(isNamed);
}

export function isSameElement(one: RecorderStep, other: RecorderStep): boolean {
  const keysOf = (step: RecorderStep): string[] => {
    const chains = chainsOf(step);
    const telling = chains.some(isMarkup) ? chains.filter(isMarkup) : chains;
    return telling.map((chain) => JSON.stringify([step.target ?? 'main', step.frame ?? [], chain]));
  };
  return keysOf(one).some((key) => keysOf(other).includes(key));
}

/** A recording does not say what type a field has, so only its names can tell. */
export function takesSecret(step: RecorderStep): boolean {
  const ownPart = (part: string): string =>
    part.startsWith('aria/') ? part : (part.split(part.startsWith('xpath/') ? '/' : ' ').at(-1) ?? '');
  const names = chainsOf(step).flatMap((chain) =>
    chain.at(-1)?.startsWith('text/') ? [] : ownPart(chain.at(-1) ?? ''),
  );
  const words = names.join(' ').replace(/([a-z])([A-Z])/g, '$1 $2');
  return secretWords.test(words.replace(/[-_]/g, ' ').toLowerCase());
}
