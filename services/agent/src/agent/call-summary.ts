import type { FileRef, PageElement, ToolCall } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { quote } from '../routines/step-summary.ts';

/** The page as the model saw it. `elements` is absent when they could not be listed. */
export interface SeenPage {
  snapshot: string;
  elements?: PageElement[];
  files?: FileRef[];
}

type Arguments = ToolCall['arguments'];

const Fields = z.array(z.record(z.string(), z.unknown())).catch([]);
const Labels = z.array(z.string()).catch([]);
const typingTools = new Set(['browser_type', 'browser_press_key']);

export function typesText({ name }: ToolCall): boolean {
  return typingTools.has(name);
}

function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** The name on the reference's line, such as `- button "Save" [ref=e7]`; empty if it has none. */
function nameInSnapshot(reference: unknown, { snapshot }: SeenPage): string | undefined {
  for (const [, name = '', found] of snapshot.matchAll(
    /^ *- '?[\w-]+(?: "((?:[^"\\\n]|\\.)*)")?(?: \[[^\]\n]*\])*? \[ref=(\w+)\]/gm,
  )) {
    if (found === reference) return name.replace(/\\(.)/g, '$1');
  }
  return undefined;
}

/** The page's own name for the element is trusted before the model's. */
function nameOf(reference: unknown, modelsName: unknown, page: SeenPage, otherwise = 'an element'): string {
  const name = nameInSnapshot(reference, page) || text(modelsName);
  return name ? quote(name) : otherwise;
}

/** The snapshot and the list of fields differ over icons and spaces in a name. */
function letters(name = ''): string {
  return name.replace(/[^\p{L}\p{N}]/gu, '');
}

/** A snapshot does not mark password fields, so text is shown only where the field is known not to be one. */
function isOpenField(reference: unknown, page: SeenPage): boolean {
  const name = nameInSnapshot(reference, page);
  if (name === undefined || !page.elements) return false;
  const sought = letters(name);
  const namesakes = page.elements.filter(
    ({ editable, target }) =>
      editable && [target.name, target.placeholder ?? target.name].map(letters).includes(sought),
  );
  const suspects = sought === '' ? page.elements : namesakes;
  return namesakes.length > 0 && !suspects.some(({ secret }) => secret);
}

function summarizeTyping(given: Arguments, page: SeenPage): string {
  const field = nameOf(given.target, given.element, page, 'a field');
  const typed = isOpenField(given.target, page) ? `${quote(text(given.text))} ` : '';
  return `${given.text === '' ? 'Clear' : `Type ${typed}into`} ${field}${given.submit ? ' and press Enter' : ''}`;
}

function summarizeKey(key: string, { elements }: SeenPage): string {
  const isCharacter = /^(Shift\+)?(.|Key.|Digit.)$/u.test(key);
  const mayBeSecret = !elements || elements.some(({ secret }) => secret);
  return isCharacter && mayBeSecret ? 'Press a key' : `Press ${key.slice(0, 40)}`;
}

function summarizeScroll({ deltaX, deltaY }: Arguments): string {
  if (typeof deltaY === 'number' && deltaY !== 0) return deltaY > 0 ? 'Scroll down' : 'Scroll up';
  return typeof deltaX === 'number' && deltaX < 0 ? 'Scroll left' : 'Scroll right';
}

function summarizeTabs({ action, url }: Arguments): string {
  if (action === 'new') return url ? `Open ${text(url).slice(0, 100)} in a new tab` : 'Open a new tab';
  if (action === 'close') return 'Close a tab';
  return action === 'select' ? 'Switch tabs' : 'List the tabs';
}

function summarizeWait(given: Arguments): string {
  if (given.text) return `Wait for ${quote(text(given.text))}`;
  return given.textGone ? `Wait for ${quote(text(given.textGone))} to go` : 'Wait a moment';
}

/** A plain sentence for any call, however wrong its arguments. */
export function summarizeCall({ name, arguments: given }: ToolCall, page: SeenPage): string {
  const target = (): string => nameOf(given.target, given.element, page);
  switch (name) {
    case 'browser_navigate':
      return `Open ${text(given.url).slice(0, 100)}`;
    case 'browser_navigate_back':
      return 'Go back';
    case 'browser_snapshot':
      return 'Read the page';
    case 'browser_find':
      return `Look for ${quote(text(given.text))}`;
    case 'browser_click':
      return `${given.doubleClick ? 'Double-click' : 'Click'} ${target()}`;
    case 'browser_upload_file': {
      const names = Labels.parse(given.fileIds).map((id) => page.files?.find((file) => file.id === id)?.name);
      const listed = new Intl.ListFormat('en-GB').format(names.map((each) => (each ? quote(each) : 'a file')));
      return `Upload ${listed || 'nothing'} to ${target()}`;
    }
    case 'browser_hover':
      return `Hover over ${target()}`;
    case 'browser_type':
      return summarizeTyping(given, page);
    case 'type_secret':
    case 'ask_for_secret':
      return `Type a secret into ${nameOf(given.target, undefined, page, 'a field')}`;
    case 'browser_fill_form': {
      const names = Fields.parse(given.fields).map((field) => nameOf(field.target, field.name, page, 'a field'));
      return `Fill in ${new Intl.ListFormat('en-GB').format(names) || 'the form'}`;
    }
    case 'browser_select_option':
      return `Choose ${Labels.parse(given.values).map(quote).join(', ') || 'nothing'} in ${target()}`;
    case 'browser_press_key':
      return summarizeKey(text(given.key), page);
    case 'browser_drag':
      return `Drag ${nameOf(given.startTarget, undefined, page)} to ${nameOf(given.endTarget, undefined, page)}`;
    case 'browser_handle_dialog':
      return given.accept ? 'Accept the dialog' : 'Dismiss the dialog';
    case 'browser_tabs':
      return summarizeTabs(given);
    case 'browser_wait_for':
      return summarizeWait(given);
    case 'browser_mouse_wheel':
      return summarizeScroll(given);
    default:
      return `Use ${quote(name.replaceAll('_', ' '))}`;
  }
}
