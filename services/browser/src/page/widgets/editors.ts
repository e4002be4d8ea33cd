import { closest } from '../dom.ts';

/** Code editors draw their text themselves, and take the keyboard through an element that does not hold it. */
const editors = [
  { root: '.CodeMirror', keys: 'textarea, .CodeMirror-code', line: '.CodeMirror-line', scroller: '.CodeMirror-scroll' },
  { root: '.cm-editor', keys: '.cm-content', line: '.cm-line', scroller: '.cm-scroller' },
  { root: '.ace_editor', keys: '.ace_text-input', line: '.ace_text-layer > *', scroller: '.ace_scrollbar-v' },
  {
    root: '.monaco-editor',
    keys: '.inputarea, .native-edit-context',
    line: '.view-lines > .view-line',
    scroller: '.monaco-scrollable-element',
  },
];
const roots = editors.map(({ root }) => root).join(', ');
const keyTakers = editors.map(({ root, keys }) => `${root} :is(${keys})`).join(', ');

function makeOf(editor: Element): (typeof editors)[number] | undefined {
  return editors.find(({ root }) => editor.matches(root));
}

export function isCodeEditor(element: Element): boolean {
  return element.matches(roots);
}

/** The editor for which this element takes the keyboard. */
export function editorServedBy(element: Element): Element | undefined {
  return element.matches(keyTakers) ? closest(element, roots) : undefined;
}

export function keyTakerOf(element: Element): Element {
  return (isCodeEditor(element) && element.querySelector(keyTakers)) || element;
}

function linesOf(editor: Element): Element[] {
  const lines = [...editor.querySelectorAll(makeOf(editor)?.line ?? ':not(*)')];
  return lines
    .filter((line) => line.checkVisibility({ visibilityProperty: true }))
    .sort((one, other) => one.getBoundingClientRect().top - other.getBoundingClientRect().top);
}

function textOfLine(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? '';
  if (node.matches('[class*=placeholder], [class*=ghost]')) return '';
  return node.getAttribute('cm-text') ?? [...node.childNodes].map(textOfLine).join('');
}

export function drawnText(editor: Element): string {
  return linesOf(editor).map(textOfLine).join('\n').replaceAll('\u00a0', ' ').replaceAll('\u200b', '');
}

/** Of a long text, only the lines in and near the view are drawn. */
export function isPartlyDrawn(editor: Element): boolean {
  const scroller = editor.querySelector(makeOf(editor)?.scroller ?? ':not(*)');
  const drawn = linesOf(editor).reduce((sum, line) => sum + line.getBoundingClientRect().height, 0);
  return scroller !== null && drawn > editor.clientHeight - 30 && scroller.scrollHeight > drawn + 80;
}

/** Editors take pasted text as it is, where they would indent typed text and close its brackets. True if one took it. */
export function paste(editor: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !keyTakerOf(editor).dispatchEvent(event);
}
