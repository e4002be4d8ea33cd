import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../../test/routines/harness/task.ts';
import { referenceIn } from './drivers.ts';

export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
}

/** Chooses a call from what a snapshot shows, as a model would. Nothing if its target is not there. */
export type TaskStep = (snapshot: string) => ToolCall | undefined;

function on(name: string, line: RegExp, element: string, more = {}): TaskStep {
  return (snapshot) => {
    const target = referenceIn(snapshot, line);
    return target ? { name, args: { target, element, ...more } } : undefined;
  };
}

const click = (line: RegExp, element: string): TaskStep => on('browser_click', line, element);
const type = (line: RegExp, element: string, text: string, submit?: true): TaskStep =>
  on('browser_type', line, element, { text, submit });

const [titleField, textField] = [/textbox(?= \[)/, /textbox "Type the text/];
const edit = click(/button "Edit this tiddler"/, 'Edit button');
const save = click(/button "Confirm changes/, 'Save button');

export function goalAt(url: string): string {
  return `In the wiki at ${url}, I need a note titled Dentist, tagged Health, that says "Tuesday at nine". Boiler service should say "Due in April.", and Reading list should be called Books to borrow and have Priya in a field named owner.`;
}

/** Twenty steps in TiddlyWiki. A note that is opened goes to the top, so the first Edit button is its own. */
export function stepsAt(url: string): TaskStep[] {
  return [
    (): ToolCall => ({ name: 'browser_navigate', args: { url } }),
    click(/button "[^"]*new tiddler"/, 'New note button'),
    type(titleField, 'Title', 'Dentist'),
    type(/textbox "tag name"/, 'Tag', 'Health'),
    click(/button "add"/, 'Add tag button'),
    type(textField, 'Text', 'Tuesday at nine'),
    save,
    type(/searchbox/, 'Search', 'Boiler'),
    click(/link "Boiler service"/, 'Search result'),
    edit,
    type(textField, 'Text', 'Due in April.'),
    save,
    click(/tab "Recent"/, 'Recent tab'),
    click(/link "Reading list"/, 'Recent note'),
    edit,
    type(titleField, 'Title', 'Books to borrow'),
    type(/textbox "field name"/, 'Field name', 'owner'),
    type(/textbox "field value"/, 'Field value', 'Priya', true),
    save,
    click(/tab "Open"/, 'Open tab'),
  ];
}

const expected = new Set([
  { title: 'Dentist', tags: 'Health', text: 'Tuesday at nine' },
  { title: 'Boiler service', tags: 'Home', text: 'Due in April.' },
  { title: 'Books to borrow', tags: 'Ideas', text: 'Middlemarch.', owner: 'Priya' },
  { deleted: 'Reading list' },
]);

/** The wiki saves in the background. */
export async function checkDone(wiki: App, secondsLeft = 10): Promise<void> {
  try {
    deepStrictEqual(new Set(await wiki.changes()), expected);
  } catch (error) {
    if (secondsLeft === 0) throw error;
    await sleep(1000);
    await checkDone(wiki, secondsLeft - 1);
  }
}
