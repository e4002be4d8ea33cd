import type { ActionOf } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../action-failure.ts';
import { fold } from '../../page/matching/words.ts';
import { type Attempt, commit, patience, pause, refuseCopying, restClock, takePicture } from './attempt.ts';
import { typeCode } from './code-editor.ts';
import { type Located, nameOf, soughtIn } from './locate.ts';
import { clickHere } from './pointer.ts';
import { find, reach } from './reach.ts';
import { holdsValue } from './read-back.ts';
import { secretFor } from './secret-value.ts';
import { slide } from './sliding.ts';

const longestByKeys = 200;

/** Most of the text goes in at once. The last character is a real key, for pages that listen for keys. */
async function enter(field: Located, value: string, byKeys: boolean, attempt: Attempt): Promise<void> {
  const { keyboard } = attempt.page;
  if (value.includes('\n') && !byKeys && !['input', 'textarea'].includes(field.target.tag)) {
    // A rich text editor may drop line breaks that are inserted, and Enter may mean "send".
    commit(attempt);
    if (await field.world.call('paste', field.handle, value)) return;
  }
  // After a line break that was inserted, an editor's caret can stay on the line above.
  const keys = byKeys ? [...value] : [...(/(?<!\n)[ -~]$/.exec(value) ?? [])];
  const bulk = value.slice(0, value.length - keys.join('').length);
  commit(attempt);
  if (value === '' || byKeys) await keyboard.press('Delete');
  if (bulk) await keyboard.insertText(bulk);
  for (const key of keys) {
    commit(attempt);
    await (/[ -~]/.test(key) ? Promise.all([keyboard.down(key), keyboard.up(key)]) : keyboard.insertText(key));
  }
}

/** The field, or the one that a page has put in its place while it had the focus. */
async function current({ world, handle }: Located): Promise<number | undefined> {
  return (await world.call('stateOf', handle)) ? handle : world.call('focused');
}

/** Asks that same element, with one round trip while the field is still there. */
async function askCurrent<Answer>(
  { world, handle }: Located,
  ask: (handle: number) => Promise<Answer | undefined>,
): Promise<Answer | undefined> {
  const answer = await ask(handle);
  const successor = answer === undefined ? await world.call('focused') : undefined;
  return successor === undefined ? answer : ask(successor);
}

async function heldIn(field: Located): Promise<string | undefined> {
  return (await askCurrent(field, (handle) => field.world.call('stateOf', handle)))?.value;
}

function takesNoKeys(name: string): ActionFailure {
  return new ActionFailure('target_blocked', `Found ${name}, but it does not take the keyboard.`);
}

/** Goes into this very document, or nowhere. The closing key is for pages that check a field only on one. */
async function enterSecret(
  field: Located,
  value: string,
  byKeys: boolean,
  name: string,
  attempt: Attempt,
): Promise<void> {
  for (const piece of byKeys ? [...value] : [value]) {
    const handle = await current(field);
    commit(attempt);
    if (handle === undefined || !(await field.world.call('insertSecret', handle, piece, byKeys)))
      throw takesNoKeys(name);
  }
  await attempt.page.keyboard.press('Shift');
}

async function fillBoxes(
  { world }: Located,
  boxes: number[],
  value: string,
  name: string,
  attempt: Attempt,
): Promise<void> {
  const characters = [...value.replace(/[\s-]/g, '')];
  if (characters.length !== boxes.length) {
    throw new ActionFailure('invalid_action', `The code does not fit ${name}, which takes ${boxes.length} characters.`);
  }
  for (const [index, box] of boxes.entries()) {
    commit(attempt);
    const entered =
      (await world.call('selectContent', box)) &&
      (await world.call('insertSecret', box, characters[index] ?? '', true));
    if (!entered) throw takesNoKeys(name);
  }
}

function isSecretStep({ step: { action } }: Attempt): boolean {
  return action.type === 'type' && action.secret !== undefined;
}

function notHeld(name: string, held: string | undefined, { done }: Attempt): ActionFailure {
  const instead = done.secret ? 'something else' : `"${held?.slice(0, 200)}"`;
  return new ActionFailure('effect_missing', `Typed into ${name}, but it holds ${instead}.`);
}

async function fill(field: Located, value: string, name: string, attempt: Attempt): Promise<void> {
  let held: string | undefined;
  // A mask may accept text only key by key.
  for (const byKeys of value.length > longestByKeys ? [false] : [false, true]) {
    const selected = await askCurrent(field, (handle) => field.world.call('selectContent', handle));
    if (!selected) throw takesNoKeys(name);
    await (isSecretStep(attempt)
      ? enterSecret(field, value, byKeys, name, attempt)
      : enter(field, value, byKeys, attempt));
    held = await heldIn(field);
    // A code's last digit may submit the form, and a comma may turn the text into a tag.
    if (held === undefined || holdsValue(value, held) || (held === '' && /[,;]$/.test(value))) return;
  }
  throw notHeld(name, held, attempt);
}

/** Types at one end of the field's text, so that the text keeps its formatting. A second try would add it twice. */
async function add(field: Located, action: ActionOf<'type'>, name: string, attempt: Attempt): Promise<void> {
  const { world } = field;
  const { value, placement, separator = '' } = action;
  if (value === '') return;
  const handle = await current(field);
  if (handle === undefined || !(await world.call('focus', handle))) throw takesNoKeys(name);
  const kept = (await world.call('stateOf', handle))?.value ?? '';
  const atEnd = placement === 'after';
  const separated = kept.trim() === '' || (atEnd ? kept.endsWith(separator) : kept.startsWith(separator));
  const gap = separated ? '' : separator;
  const text = atEnd ? gap + value : value + gap;
  commit(attempt);
  await attempt.page.keyboard.press(atEnd ? 'Control+End' : 'Control+Home');
  await (action.secret ? enterSecret(field, text, false, name, attempt) : enter(field, text, false, attempt));
  const held = await heldIn(field);
  if (held !== undefined && !holdsValue(atEnd ? kept + text : text + kept, held)) throw notHeld(name, held, attempt);
}

export async function type(action: ActionOf<'type'>, attempt: Attempt): Promise<void> {
  const name = nameOf(soughtIn(attempt, 'target', action.target));
  const field = await reach(action.target, attempt);
  const { world, handle } = field;
  const state = await world.call('stateOf', handle);
  // A Chrome recording does not say that a field is a select.
  if (state?.selected && action.target.recorded && !action.secret)
    return select({ type: 'select', target: action.target, values: [action.value] }, attempt);
  if (state?.slider && !action.secret) return slide(field, action.value, name, attempt);
  if (state?.value === undefined) throw new ActionFailure('invalid_action', `Nothing can be typed into ${name}.`);
  const value = action.secret
    ? await secretFor(action.secret, { origin: world.origin, secret: state.secret }, attempt)
    : action.value;
  const secret = state.secret || action.secret !== undefined;
  if (secret) attempt.vault.know(value);
  attempt.done = { ...attempt.done, secret, action: { ...action, target: field.target, value } };
  if (state.picker) {
    commit(attempt);
    if (await world.call('pick', handle, value)) return;
    attempt.actedAt = undefined;
    const kind = field.target.attributes.type;
    throw new ActionFailure('invalid_action', `"${value}" is not a ${kind} value that ${name} accepts.`);
  }
  if (state.codeEditor) return typeCode(field, { ...action, value }, name, attempt);
  if (field.point && !state.focused) await clickHere(field, attempt);
  const boxes = state.codeBox && value.length > 1 ? await world.call('codeBoxes', handle) : undefined;
  if (boxes) return fillBoxes(field, boxes, value, name, attempt);
  await (action.placement ? add(field, { ...action, value }, name, attempt) : fill(field, value, name, attempt));
}

export async function press({ key, target }: ActionOf<'press'>, attempt: Attempt): Promise<void> {
  if (target) {
    const sought = soughtIn(attempt, 'target', target);
    const { world, handle } = await find(sought, attempt);
    if (!(await world.call('focus', handle))) throw takesNoKeys(nameOf(sought));
  }
  await takePicture(attempt);
  await refuseCopying(attempt);
  commit(attempt);
  const { keyboard } = attempt.page;
  await (/^[^ -~]$/u.test(key) ? keyboard.type(key) : keyboard.press(key));
}

export async function select({ target, values }: ActionOf<'select'>, attempt: Attempt): Promise<void> {
  const name = nameOf(soughtIn(attempt, 'target', target));
  const rested = restClock(attempt, attempt.previousAt);
  // Its options may depend on an earlier choice, and still be on their way.
  for (;;) {
    const { world, handle } = await reach(target, attempt);
    commit(attempt);
    const selection = await world.call('selectOptions', handle, values, target.detailed, Boolean(target.recorded));
    if (!selection) return;
    if ('chosen' in selection) {
      const { selected = selection.chosen } = (await world.call('stateOf', handle)) ?? {};
      if (selection.chosen.every((label) => selected.map(fold).includes(fold(label)))) return;
      throw new ActionFailure('effect_missing', `Chose in ${name}, but it went back to "${selected.join(', ')}".`);
    }
    attempt.actedAt = undefined;
    if (rested() > patience / 2) {
      const offered = selection.offered.slice(0, 20).map((label) => `"${label}"`);
      const message = `There is no option "${selection.lacking}" in ${name}. It offers ${offered.join(', ') || 'none'}.`;
      throw new ActionFailure('option_not_found', message);
    }
    await pause(attempt, attempt.signal, 100);
  }
}
