/** What a script waits for after a step. */
import type { ActionOf, Effect, Step } from '@watch-and-learn/contracts';
import { readPath } from '../learning/paths.ts';
import { addressFrom, piecesAt, type Scene, slotAt, textAt } from './scene.ts';
import { call, joined, objectOf, quoted } from './source-text.ts';

export interface Wait {
  code: string;
  /** Makes the statement that takes its result. */
  keep?: (result: string) => string;
}

/** The address with a `*` wherever a value or a record's number stands. */
function addressPattern(scene: Scene, path: string): string | undefined {
  const written = piecesAt(scene, path).map((piece) => (typeof piece === 'string' ? piece : '*'));
  const [, origin, route = ''] = /^(https?:\/\/[^/?#]+)([^?#]*)/.exec(written.join('')) ?? [];
  const segments = route.split('/').map((segment) => (/[\d*]/.test(segment) ? '*' : segment));
  return origin && addressFrom(scene, [origin + segments.join('/')]);
}

/** Only the words that every run will see: not numbers, nor values, which a site may spell its own way. */
function phraseAt(scene: Scene, path: string): string | undefined {
  const pieces = piecesAt(scene, path);
  const fixed = pieces.flatMap((piece) => (typeof piece === 'string' ? piece.split(/\S*\d\S*/) : []));
  const words = fixed.map((piece) => piece.trim()).filter((piece) => /\p{L}/u.test(piece));
  if (words.length > 0) return call('phrase', ...words.map(quoted));
  return slotAt(scene, path) && call('phrase', joined(pieces));
}

function isPicked({ slots = [] }: Step): boolean {
  return slots.some(({ path }) => path.startsWith('action.target.'));
}

function isAwaited(effect: Effect): boolean {
  return effect.type === 'request' && !effect.optional && !effect.incidental && !/^S[OT]/.test(effect.method);
}

function waitsFor(scene: Scene, effect: Effect, index: number): Wait[] {
  const address = addressPattern(scene, `effects.${index}.url`);
  switch (effect.type) {
    case 'request': {
      if (effect.method === 'SOCKET' && !effect.optional)
        scene.limits.add('It does not check the site’s answer to what is sent over a WebSocket.');
      if (!isAwaited(effect) || !address) return [];
      const redirects = Math.floor((effect.status ?? 0) / 100) === 3 && effect.status !== 304 && 'true';
      const options = objectOf({ operation: effect.operation && quoted(effect.operation), redirects });
      return [{ code: call('answered', 'page', quoted(effect.method), address, options) }];
    }
    case 'navigation':
      return [{ code: call('arrived', 'page', isPicked(scene.step) ? undefined : address) }];
    case 'popup':
      return [{ code: 'popup(page)', keep: (result) => `page = ${result};` }];
    case 'download': {
      const held = scene.held.get(`@${effect.output}`);
      const keep = (result: string): string =>
        scene.step.each ? `(${held} ??= []).push(${result});` : `${held} = ${result};`;
      return [{ code: 'downloaded(page)', keep: held ? keep : undefined }];
    }
    default:
      return [];
  }
}

function answerTo(scene: Scene, { accept, value }: ActionOf<'dialog'>): string | undefined {
  return objectOf({
    says: phraseAt(scene, 'action.message'),
    accept: String(accept),
    text: value !== undefined && textAt(scene, 'action.value'),
  });
}

/** How long the page must rest first, if what comes next could take what is there for what is on its way. */
function restBefore({ action }: Step): number | undefined {
  if (action.type === 'read') return 500 + Math.round((action.clues?.delay ?? 0) * 1.5);
  if (action.type === 'expect') return action.condition === 'no_text' ? 500 : undefined;
  return action.type === 'click' && action.target.suggestion ? 500 : undefined;
}

/** `scenes` are a step and the dialogs that it opens. */
export function waitsAfter(scenes: Scene[], following: Step[]): Wait[] {
  const effects = scenes.flatMap(({ step }) => step.effects);
  const answers = scenes.flatMap((scene) =>
    scene.step.action.type === 'dialog' ? [answerTo(scene, scene.step.action)] : [],
  );
  const isDownload = effects.some(({ type }) => type === 'download');
  const leaves = effects.some(({ type }) => type === 'popup');
  const waits = scenes.flatMap((scene) =>
    scene.step.effects.flatMap((effect, index) => {
      const isPartOfOther = effect.type === 'navigation' ? isDownload || leaves : effect.type === 'popup' && isDownload;
      return isPartOfOther ? [] : waitsFor(scene, effect, index);
    }),
  );
  if (answers.length > 0) waits.unshift({ code: call('dialogs', 'page', ...answers) });

  const [next] = following;
  const readsEnd = following.findIndex(({ action }) => action.type !== 'read');
  const coming = following.slice(0, readsEnd < 0 ? undefined : Math.max(1, readsEnd));
  const mayBeUnderWay = effects.some((effect) => effect.type === 'request' && !isAwaited(effect));
  const countsEntries = next?.slots?.some(({ path }) => path.endsWith('.item.position'));
  const isUnconfirmedEnd = !next && waits.length === 0 && scenes[0]?.step.action.type !== 'expect';
  const rests = coming.flatMap((step) => restBefore(step) ?? []);
  if (mayBeUnderWay || countsEntries || isUnconfirmedEnd) rests.push(500);
  const rest = Math.max(0, ...rests);
  return rest > 0 ? [...waits, { code: call('quiet', 'page', rest > 500 ? rest : undefined) }] : waits;
}

/** Statements that wait for the texts that the step made appear. */
export function textChecks(scene: Scene): string[] {
  return scene.step.effects.flatMap(({ type }, index) => {
    const path = `effects.${index}.text`;
    const text = type === 'text' && readPath(scene.step, path) ? phraseAt(scene, path) : undefined;
    return text ? `await expectText(page, ${text});` : [];
  });
}
