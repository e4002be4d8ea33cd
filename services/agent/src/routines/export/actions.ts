/** Each action as an expression that gives a promise. */
import { type ActionOf, type Step, targetOf } from '@watch-and-learn/contracts';
import { parametersIn } from '../wording/template.ts';
import { locatorOf } from './locators.ts';
import { addressFrom, piecesAt, type Scene, slotAt, textAt, valueOf } from './scene.ts';
import { entriesAround } from './selectors.ts';
import { call, objectOf, quoted } from './source-text.ts';

/** The others are statements of their own, or part of the step before. */
export type Deed = Exclude<Step['action'], { type: 'read' | 'dialog' | 'tab' }>;

function pointOf({ x, y }: { x: number; y: number }): string {
  return `{ x: ${x}, y: ${y} }`;
}

function click({ target, button, count = 1, modifiers, offset }: ActionOf<'click'>, locator: string): string {
  if (target.dismisses) return call('dismiss', locator);
  const options = objectOf({
    button: button && button !== 'left' && quoted(button),
    clickCount: count > 2 && count,
    modifiers: modifiers && `[${modifiers.map(quoted).join(', ')}]`,
    position: offset && pointOf(offset),
  });
  return call(`${locator}.${count === 2 ? 'dblclick' : 'click'}`, options);
}

function type(scene: Scene, action: ActionOf<'type'>, locator: string, next: Step | undefined): string {
  const { target, secret, placement, separator = '' } = action;
  if (secret) {
    const [name = secret.name] = parametersIn(slotAt(scene, 'action.secret.name') ?? []);
    const origin = addressFrom(scene, [secret.origin ?? scene.site ?? '']);
    return call('typeSecret', locator, quoted(scene.variables.get(name) ?? ''), origin);
  }
  const value = textAt(scene, 'action.value');
  if (placement) return call('addText', locator, value, quoted(placement), quoted(separator));
  if (target.recorded) return call('enter', locator, value);
  const isNative = ['input', 'textarea'].includes(target.tag);
  if (target.role === 'slider' && !isNative) {
    scene.limits.add('It fails on a slider that has no aria-valuenow, or does not take the arrow keys.');
    return call('slide', locator, value);
  }
  if (!isNative) return call('replaceText', locator, value);
  const isSuggesting = next?.action.type === 'click' && next.action.target.suggestion;
  return isSuggesting ? call('typeKeys', locator, value) : call(`${locator}.fill`, value);
}

function select(scene: Scene, { values }: ActionOf<'select'>, locator: string): string {
  const [first = ''] = parametersIn(slotAt(scene, 'action.values.0') ?? []);
  const isList =
    !scene.step.each && scene.lesson.parameters.some(({ name, kind }) => name === first && kind === 'list');
  if (isList) return call('choose', locator, `...${valueOf(scene, first)}`);
  return call('choose', locator, ...values.map((_, index) => textAt(scene, `action.values.${index}`)));
}

function upload(scene: Scene, { target }: ActionOf<'upload'>, locator: string): string {
  const [name = ''] = parametersIn(slotAt(scene, 'action.files.0.id') ?? []);
  const paths = valueOf(scene, name);
  return target.attributes.type === 'file' ? call(`${locator}.setInputFiles`, paths) : call('upload', locator, paths);
}

function drag(scene: Scene, { target, destination, side, offset }: ActionOf<'drag'>, locator: string): string {
  if (side === 'first' || side === 'last') {
    const end = `page.locator(${quoted(entriesAround(target).all)}).${side}()`;
    return call('reorder', locator, end, side === 'first' ? `'before'` : `'after'`);
  }
  const onto = locatorOf({ scene, root: 'action.destination', target: destination });
  if (side === 'before' || side === 'after') return call('reorder', locator, onto, quoted(side));
  // The destination is the column's heading.
  if (side === 'inside') return call('drag', locator, `${onto}.locator('..')`);
  return call('drag', locator, onto, offset && pointOf(offset));
}

function scroll({ direction, amount }: ActionOf<'scroll'>): string {
  const distance = { little: 200, page: 700, all: 1_000_000 }[amount] * (['up', 'left'].includes(direction) ? -1 : 1);
  return call('page.mouse.wheel', ...(['up', 'down'].includes(direction) ? [0, distance] : [distance, 0]));
}

export function expressionOf(scene: Scene, action: Deed, next: Step | undefined): string {
  const target = targetOf(action);
  const locator = target ? locatorOf({ scene, root: 'action.target', target }) : 'page.keyboard';
  switch (action.type) {
    case 'navigate':
      return call('page.goto', addressFrom(scene, piecesAt(scene, 'action.url')));
    case 'history':
      return { back: 'page.goBack()', forward: 'page.goForward()', reload: 'page.reload()' }[action.move];
    case 'click': {
      if (action.copies) return call('copyWith', locator);
      const mayClose = next?.action.type === 'tab' && next.action.operation === 'select' && !next.action.title;
      return mayClose ? call('closing', 'page', click(action, locator)) : click(action, locator);
    }
    case 'type':
      return type(scene, action, locator, next);
    case 'press':
      return call(`${locator}.press`, quoted(action.key.replace('Control+', 'ControlOrMeta+')));
    case 'select':
      return select(scene, action, locator);
    case 'check':
      return call('tick', locator, String(action.checked));
    case 'upload':
      return upload(scene, action, locator);
    case 'hover':
      scene.limits.add('It points at the menus that it was taught, and does not look for an item in the others.');
      return `${locator}.hover()`;
    case 'drag':
      return drag(scene, action, locator);
    case 'scroll':
      return scroll(action);
    case 'expect': {
      const helper = { text: 'expectText', no_text: 'expectNoText', address: 'expectAddress' }[action.condition];
      return call(helper, 'page', call('phrase', textAt(scene, 'action.value')));
    }
  }
}
