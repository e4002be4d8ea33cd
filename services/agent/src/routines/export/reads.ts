/** A `read` step as an expression. */
import type { ActionOf, Clues, Target } from '@watch-and-learn/contracts';
import { rowOf, scopeOf } from './locators.ts';
import { type Scene, textAt } from './scene.ts';
import { isPlainName, pathWithin } from './selectors.ts';
import { call, objectOf, quoted, withAttribute } from './source-text.ts';

/** CSS for the first of the marks that is of one of these kinds. */
function marked(marks: string[], ...kinds: ('id' | 'name' | 'class' | 'tag')[]): string | undefined {
  const [selector] = kinds.flatMap((kind) =>
    marks.flatMap((mark) => {
      const value = mark.slice(kind.length + 1);
      if (!mark.startsWith(`${kind}=`) || !isPlainName(value)) return [];
      return { id: `#${value}`, name: withAttribute('name', value), class: `.${value}`, tag: value }[kind];
    }),
  );
  return selector;
}

function valuePlace(scene: Scene, target: Target, clues: Clues): string | undefined {
  const scope = scopeOf(target);
  const row = rowOf({ scene, root: 'action.target', target });
  const mark = marked(clues.marks, 'id', 'name', 'class');
  if (row && clues.column) return `await inColumn(${row}, ${textAt(scene, 'action.clues.column')})`;
  if (row) {
    const inner = mark ?? pathWithin(target.row?.path, target.path) ?? target.tag;
    return inner ? call(`${row}.locator`, quoted(inner)) : row;
  }
  if (target.row?.identity) return undefined;
  if (mark) return `${scope}.locator(${quoted(mark)}).filter({ visible: true })`;
  if (clues.cut) {
    const words = textAt(scene, `action.clues.cut.${clues.cut.before ? 'before' : 'after'}`);
    return `${scope}.getByText(${words}).filter({ visible: true })`;
  }
  if (clues.label && isPlainName(target.tag))
    return call('labelled', scope, textAt(scene, 'action.clues.label'), quoted(target.tag));
  const tag = marked(clues.marks, 'tag');
  return tag && call(`${scope}.locator`, quoted(tag));
}

function readCards({ kind, columns = [] }: ActionOf<'read'>, scope: string, clues: Clues): string | undefined {
  const { card, fields = [], marks } = clues;
  const container = marked(marks, 'id', 'class');
  const cardClass = card?.class && isPlainName(card.class) ? `.${card.class}` : '';
  const selectors = fields.map((field) => marked(field.marks, 'class', 'name', 'tag'));
  if (!card || !(container ?? cardClass) || selectors.includes(undefined)) return undefined;
  const list = `${scope}.locator(${quoted(container ?? 'body')}).filter({ visible: true })`;
  const each = card.tag + cardClass;
  if (kind === 'list') return call('readList', list, quoted([each, ...selectors.slice(0, 1)].join(' ')));
  const pairs = columns.map((column, index) => `[${quoted(column)}, ${quoted(selectors[index] ?? ':scope')}]`);
  return call('readCards', list, quoted(each), `[${pairs.join(', ')}]`);
}

/** Nothing if the page's markup gives a script nothing to find it by. */
export function readingOf(scene: Scene, action: ActionOf<'read'>): string | undefined {
  const { target, clues, kind, columns = [] } = action;
  if (!target || !clues) return undefined;
  const scope = scopeOf(target);
  if (kind === 'value') {
    const place = valuePlace(scene, target, clues);
    const side = (name: 'before' | 'after'): string | undefined =>
      clues.cut?.[name] ? textAt(scene, `action.clues.cut.${name}`) : undefined;
    return place && `await ${call('readValue', place, objectOf({ before: side('before'), after: side('after') }))}`;
  }
  scene.limits.add('It reads a list or table only as far as the page shows it.');
  if (clues.card) {
    const cards = readCards(action, scope, clues);
    return cards && `await ${cards}`;
  }
  if (kind === 'table') return `await readTable(${scope}, [${columns.map(quoted).join(', ')}])`;
  const column = clues.column ?? columns[0];
  return column && `(await readTable(${scope}, [${quoted(column)}])).flatMap(Object.values)`;
}
