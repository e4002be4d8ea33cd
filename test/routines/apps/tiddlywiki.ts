import type { Person } from '../harness/person.ts';
import type { Task } from '../harness/task.ts';
import { notes, tiddlyWiki } from './sites/tiddlywiki.ts';

const noteTitled = (sought: string) => notes.find(({ title }) => title === sought);
const titleField = 'input.tc-titlebar';
const textField = 'textarea:not([hidden])';
const saveButton = '.tc-tiddler-edit-frame button[class$=Fsave]';

async function openRecent(person: Person, title: string) {
  await person.click({ css: '.tc-tab-buttons button', text: 'Recent' });
  await person.click({ css: '.tc-timeline a', text: title });
}

function edit(person: Person, title: string) {
  return person.click(`[data-tiddler-title="${title}"] button[class$=Fedit]`);
}

export const tasks: Task[] = [
  {
    name: 'TiddlyWiki: create a tagged note',
    start: tiddlyWiki,
    values: { title: 'Dentist', tag: 'Health', text: 'Tuesday at nine' },
    wording: ({ title, tag, text }) => `Create a note titled ${title} tagged ${tag} with the text ${text}`,
    async teach(person, { title, tag, text }) {
      await person.click('button[class$=Fnew-tiddler]');
      await person.see(`${titleField}:focus`);
      await person.type(title);
      await person.click('.tc-add-tag-name input');
      await person.type(tag);
      await person.click('.tc-add-tag-button button');
      await person.click(textField);
      await person.type(text);
      await person.click(saveButton);
    },
    expected: ({ title, tag, text }) => [{ title, text, tags: tag.includes(' ') ? `[[${tag}]]` : tag }],
    trials: [
      { values: { title: 'Ferry times', tag: 'Travel', text: 'Leaves at 7 and 19' } },
      { values: { title: 'Zoë’s 50% plan / draft #2', tag: 'Long term', text: 'Bread, jam and <b>tea</b> with 牛奶' } },
    ],
  },
  {
    name: 'TiddlyWiki: find a note and add to it',
    start: tiddlyWiki,
    values: { title: 'Boiler service', line: 'Call the plumber first' },
    wording: ({ title, line }) => `Find the note ${title} and add the line ${line}`,
    async teach(person, { title, line }) {
      await person.click('.tc-search input');
      await person.type(title);
      await person.click({ css: '.tc-search-results a', text: title });
      await edit(person, title);
      await person.click(textField);
      await person.press('Control+End');
      await person.type(`\n${line}`);
      await person.click(saveButton);
    },
    expected: ({ title, line }) => [{ ...noteTitled(title), text: `${noteTitled(title)?.text}\n${line}` }],
    trials: [
      { values: { title: 'Groceries', line: 'Butter and flour' } },
      { values: { title: 'Café ideas', line: '* Crêpes, £4 each' } },
      { values: { title: 'Meeting with Ann' }, halts: /Meeting with Ann/ },
    ],
  },
  {
    name: 'TiddlyWiki: delete a note',
    start: tiddlyWiki,
    values: { title: 'Packing list' },
    wording: ({ title }) => `Delete the note ${title}`,
    async teach(person, { title }) {
      await openRecent(person, title);
      await person.click(`[data-tiddler-title="${title}"] button[class$=Fmore-tiddler-actions]`);
      await person.click('.tc-drop-down button[class$=Fdelete]');
      await person.press('Enter');
    },
    expected: ({ title }) => (noteTitled(title) ? [{ deleted: title }] : []),
    trials: [
      { values: { title: 'Trip to Oslo' } },
      { values: { title: 'Q&A: "pricing"' } },
      { values: { title: 'Meeting with Ann' }, halts: /Meeting with Ann/ },
    ],
  },
  {
    name: 'TiddlyWiki: rename a note and set a field',
    start: tiddlyWiki,
    values: { title: 'Reading list', renamed: 'Books to borrow', owner: 'Priya' },
    wording: ({ title, renamed, owner }) => `Rename the note ${title} as ${renamed} and set its owner to ${owner}`,
    async teach(person, { title, renamed, owner }) {
      await openRecent(person, title);
      await edit(person, title);
      await person.fill(titleField, renamed);
      await person.click('.tc-edit-field-add-name-wrapper input');
      await person.type('owner');
      await person.click('.tc-edit-field-add-value input');
      await person.type(owner);
      await person.click('.tc-edit-field-add-button button');
      await person.click(saveButton);
    },
    expected: ({ title, renamed, owner }) => [{ deleted: title }, { ...noteTitled(title), title: renamed, owner }],
    trials: [
      { values: { title: 'Boiler service', renamed: 'Heating check', owner: 'Tom' } },
      { values: { title: 'Trip to Oslo', renamed: 'Oslo & Bergen (June)', owner: "Siobhán O'Neil" } },
      { values: { title: 'Tax return' }, halts: /Tax return/ },
    ],
  },
  {
    name: 'TiddlyWiki: list the notes with a tag',
    start: tiddlyWiki,
    values: { tag: 'Travel' },
    wording: ({ tag }) => `List the notes tagged ${tag}`,
    async teach(person, { tag }) {
      await person.click({ css: '.tc-tab-buttons button', text: 'More' });
      await person.click({ css: '.tc-more-sidebar .tc-tab-buttons button', text: 'Tags' });
      await person.click({ css: '.tc-more-sidebar .tc-tag-label', text: tag });
      const point = await person.pointOf('.tc-drop-down .tc-droppable a');
      await person.recording?.('POST', '/outputs', { name: 'notes', kind: 'list', point });
    },
    expected: () => [],
    outputs: ({ tag }) => ({
      notes: notes.flatMap(({ title, tags }) => (tags?.split(' ').includes(tag) ? title : [])).sort(),
    }),
    trials: [{ values: { tag: 'Work' } }, { values: { tag: 'Ideas' } }, { values: { tag: 'Idea' }, halts: /Idea/ }],
  },
];
