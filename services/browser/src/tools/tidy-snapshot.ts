import { pageTextCharacters } from './capped.ts';

/** A line of Playwright's snapshot, such as `- link "Home" [ref=e2]: text`. Its parts stay escaped as they came. */
interface Entry {
  quote: string;
  role: string;
  name: string;
  marks: string;
  text: string;
  children: Entry[];
}

const linePattern = /^( *)- ('?)([\w/-]+)(?: "((?:[^"\\]|\\.)*)")?((?: \[[^\]]*\])*)\2(?::(?: (.*))?)?$/s;
const controls = /^(link|button|checkbox|radio|switch|tab|option|menuitem\w*)$/;
const ticks = /^(checkbox|radio|switch)$/;
const fields = /^(textbox|searchbox|combobox|spinbutton)$/;
const wrappers = /^(generic|paragraph|listitem|rowgroup|text)$/;
const styles = /^(strong|emphasis)$/;
const dialogs = /^(alert)?dialog$/;
const addressOfNothing = /^"?(#|javascript:(void\(0\))?;?)"?$/;
const mostHiddenLines = 20;

/** Nothing if a line is not an entry. */
function parse(snapshot: string): Entry[] | undefined {
  const levels: Entry[][] = [[]];
  for (const line of snapshot.split('\n')) {
    const [, indent, quote = '', role = '', name = '', marks = '', text = ''] = linePattern.exec(line) ?? [];
    const siblings = indent === undefined ? undefined : levels[indent.length / 2];
    if (!siblings) return undefined;
    const entry = { quote, role, name, marks, text, children: [] };
    siblings.push(entry);
    levels.splice(levels.indexOf(siblings) + 1, Infinity, entry.children);
  }
  return levels[0];
}

function render({ quote, role, name, marks, text, children }: Entry, indent = ''): string {
  const key = `${quote}${role}${name && ` "${name}"`}${marks}${quote}`;
  const line = `${indent}- ${key}${text ? `: ${text}` : children.length > 0 ? ':' : ''}`;
  return [line, ...children.map((child) => render(child, `${indent}  `))].join('\n');
}

function flatten(entry: Entry): Entry[] {
  return [entry, ...entry.children.flatMap(flatten)];
}

/** Icon fonts draw private-use characters, which mean nothing without the font. */
function withoutIcons(text: string): string {
  return text.replace(/ ?\p{Co}[\p{Co} ]*/gu, ' ').trim();
}

/** A closed picker or the page behind a modal. It may be on screen all the same, so the way to it is kept. */
function foldHidden(entry: Entry): Entry {
  const inside = entry.marks.includes('[aria-hidden] [ref=') ? flatten(entry) : [];
  const inUse = inside.some(({ role, marks }) => dialogs.test(role) || marks.includes('[active]'));
  if (inUse || inside.length <= mostHiddenLines) return { ...entry, children: entry.children.map(foldHidden) };
  return { ...entry, text: `[${inside.length - 1} lines left out; browser_snapshot reads this target]`, children: [] };
}

/** Its marks say nothing but where it is. */
function isPlain({ name, marks }: Entry): boolean {
  return !name && /^( \[ref=\w+\])?$/.test(marks);
}

/** Bold and italic words rejoin their sentence. A quoted piece stays apart, since its quotes would end up inside. */
function asSentences(entries: Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const isStyled = styles.test(entry.role) && isPlain(entry) && entry.text !== '';
    const piece = isStyled ? { ...entry, role: 'text', marks: '' } : entry;
    const last = joined.at(-1);
    const both = last ? [last, piece] : [];
    if (last && both.every(({ role, text }) => role === 'text' && !text.startsWith('"'))) {
      joined[joined.length - 1] = { ...last, text: `${last.text} ${piece.text}` };
    } else joined.push(piece);
  }
  return joined;
}

/** A label's words are in its field's name already. That of a box keeps its reference, since it may cover the box. */
function isLabelOf(control: Entry | undefined, label: Entry): boolean {
  if (!label.text || control?.name !== label.text || !isPlain(label)) return false;
  if (ticks.test(control.role)) return label.role === 'text';
  return fields.test(control.role) && /^(text|generic)$/.test(label.role);
}

function withoutLabels(entries: Entry[]): Entry[] {
  return entries.filter(
    (entry, index) => !isLabelOf(entries[index - 1], entry) && !isLabelOf(entries[index + 1], entry),
  );
}

function onlyRepeats(name: string, { role, text }: Entry): boolean {
  return role === 'text' ? text === name : role === '/url' && text === `"#${encodeURIComponent(name)}"`;
}

function tidy(entry: Entry, inControl: boolean): Entry[] {
  const { role } = entry;
  if (role === '/url') return addressOfNothing.test(entry.text) ? [] : [entry];
  const isControl = controls.test(role);
  const name = withoutIcons(entry.name);
  const marks = isControl ? entry.marks.replace(' [cursor=pointer]', '') : entry.marks;
  const inField = fields.test(role);
  let text = inField ? entry.text : withoutIcons(entry.text);
  let children = inField ? entry.children : entry.children.flatMap((child) => tidy(child, inControl || isControl));
  if (!inField) children = withoutLabels(asSentences(children));
  if (isControl) children = children.filter((child) => !onlyRepeats(name, child));
  const [only] = children.length === 1 ? children : [];
  if (only?.role === 'text') [text, children] = [only.text, []];
  // Around all that its parent holds, a wrapper sets nothing apart.
  else if (only?.role === 'generic' && isPlain(only) && only.children.length > 0 && role !== 'generic')
    children = only.children;
  if (isControl && text === name) text = '';

  if (wrappers.test(role) && !text && isPlain({ ...entry, name, marks })) {
    // Around several things it shows what belongs together. Empty, it may be an editor, a drop zone or an icon to click.
    if (children.length === 1 || (children.length === 0 && (inControl || !marks))) return children;
    if (entry.text) return [{ ...entry, role: 'icon', text }];
  }
  return [{ ...entry, name, marks, text, children }];
}

function dialogsFirst(entries: Entry[]): Entry[] {
  const found: Entry[] = [];
  const without = (siblings: Entry[]): Entry[] =>
    siblings.flatMap((entry) => {
      if (!dialogs.test(entry.role)) return [{ ...entry, children: without(entry.children) }];
      found.unshift(entry);
      return [];
    });
  const rest = without(entries);
  return [...found, ...rest];
}

/** Drops what can be neither read nor acted on. If the rest will be cut, dialogs go first, the last opened on top. */
export function tidySnapshot(snapshot: string): string {
  const roots = parse(snapshot);
  if (!roots) return snapshot;
  // A lone root is the part that was asked for, hidden or not.
  const shown = roots.map((root) =>
    roots.length > 1 ? foldHidden(root) : { ...root, children: root.children.map(foldHidden) },
  );
  const entries = shown.flatMap((root) => tidy(root, false));
  const write = (ordered: Entry[]): string => ordered.map((entry) => render(entry)).join('\n');
  const whole = write(entries);
  return whole.length > pageTextCharacters ? write(dialogsFirst(entries)) : whole;
}
