import { startTiddlyWiki } from '../../../support/tiddlywiki.ts';
import type { Design } from '../../harness/design.ts';
import type { App } from '../../harness/task.ts';
import { changesBetween } from './changes.ts';
import { call } from './server.ts';

type Tiddler = { title: string } & Record<string, string>;

export const notes: Tiddler[] = [
  { title: 'Welcome', text: 'Our shared notebook. Start with [[Groceries]].' },
  { title: 'Groceries', tags: 'Home', text: 'Milk and eggs.' },
  { title: 'Groceries for the party', tags: 'Home', text: 'Crisps.' },
  { title: 'Boiler service', tags: 'Home', text: 'Due in March.' },
  { title: 'Trip to Oslo', tags: 'Travel', text: 'Book the ferry.' },
  { title: 'Trip to Oslo 2019', tags: 'Travel', text: 'It rained.' },
  { title: 'Packing list', tags: 'Travel', text: 'Passport, charger.' },
  { title: 'Q&A: "pricing"', tags: 'Work', text: 'Ask Dana.' },
  { title: 'Meeting with Anna', tags: 'Work', text: 'Budget agreed.' },
  { title: 'Café ideas', tags: 'Work Ideas', text: 'Open on Sundays.' },
  { title: 'Reading list', tags: 'Ideas', text: 'Middlemarch.' },
];

const otherNotes: Tiddler[] = [
  { title: 'Allotment', tags: 'Garden', text: 'Sow beans.' },
  { title: 'Old groceries budget', tags: 'Archive', text: 'Forty a week.' },
];

const captions = {
  'Buttons/Edit/Hint': ['Edit this tiddler', 'Edit this note'],
  'Buttons/Save/Hint': ['Confirm changes to this tiddler', 'Save changes to this note'],
  'Buttons/Delete/Hint': ['Delete this tiddler', 'Delete this note'],
  'Buttons/NewTiddler/Hint': ['Create a new tiddler', 'Create a new note'],
  'EditTemplate/Body/Placeholder': ['Type the text for this tiddler', 'Write your note here'],
  'EditTemplate/Tags/Add/Placeholder': ['tag name', 'new tag'],
  'EditTemplate/Fields/Add/Value/Placeholder': ['field value', 'value'],
  'SideBar/Recent/Caption': ['Recent', 'Recent notes'],
  ConfirmDeleteTiddler: [
    'Do you wish to delete the tiddler "<$text text=<<title>>/>"?',
    'Delete the note "<$text text=<<title>>/>"?',
  ],
};

const orderedParts = {
  ViewToolbar: ['Buttons/more-tiddler-actions', 'Buttons/edit', 'Buttons/close'],
  EditToolbar: ['Buttons/delete', 'Buttons/cancel', 'Buttons/save'],
  PageControls: ['Buttons/new-tiddler', 'Buttons/control-panel', 'Buttons/save-wiki'],
  SideBar: ['SideBar/Open', 'SideBar/Recent', 'SideBar/Tools', 'SideBar/More'],
};

const wrappedParts = ['EditTemplate/title', 'EditTemplate/tags', 'EditTemplate/fields', 'SideBarSegments/search'];

/** While these are set, the server lists its system tiddlers too. */
const listingSettings = ['$:/config/Server/AllowAllExternalFilters', '$:/config/SyncSystemTiddlersFromServer'];

/** TiddlyWiki keeps its settings, its words and its templates as tiddlers. */
function settingsFor(design: Design): Tiddler[] {
  const setting = (title: string, text: string) => ({ title: `$:/${title}`, text });
  const words = Object.entries(captions).map(([key, [taught, other]]) =>
    setting(`language/${key}`, design.word(taught!, other!)),
  );
  const orders = Object.entries(orderedParts).map(([tag, parts]) => ({
    title: `$:/tags/${tag}`,
    list: design
      .order(parts, tag)
      .map((part) => `$:/core/ui/${part}`)
      .join(' '),
  }));
  const look = [
    setting('theme', '$:/themes/tiddlywiki/vanilla'),
    setting('palette', '$:/palettes/Nord'),
    setting('themes/tiddlywiki/vanilla/options/sidebarlayout', 'fluid-fixed'),
    setting('config/Toolbar/Text', 'yes'),
  ];
  return [
    setting('DefaultTiddlers', 'Welcome'),
    ...(design.has('words') ? words : []),
    ...(design.has('order') ? orders : []),
    ...(design.has('wrappers') ? look : []),
    ...(design.has('classes') ? [setting('config/Toolbar/ButtonClass', 'tc-btn-boxed')] : []),
  ];
}

export async function tiddlyWiki(): Promise<App> {
  const { url, stop } = await startTiddlyWiki();
  const address = (title: string) => `${url}/recipes/default/tiddlers/${encodeURIComponent(title)}`;
  const put = (tiddler: Tiddler) => call('PUT', address(tiddler.title), tiddler);
  const list = (query: string): Promise<Tiddler[]> => call('GET', `${url}/recipes/default/tiddlers.json?${query}`);

  async function stored() {
    const tiddlers = await list('exclude=created,modified,creator,modifier,bag');
    const kept = tiddlers.filter((tiddler) => !('draft.of' in tiddler));
    return Object.fromEntries(
      kept.map(({ type: _, revision: __, tags, ...note }) => [note.title, tags ? { ...note, tags } : note]),
    );
  }

  async function empty() {
    await Promise.all(listingSettings.map((title) => put({ title, text: 'yes' })));
    const own = await list(
      `filter=${encodeURIComponent('[all[tiddlers]!has[plugin-type]] -[prefix[$:/boot/]] -[prefix[$:/library/]]')}`,
    );
    await Promise.all(
      own.map(({ title }) => call('DELETE', `${url}/bags/default/tiddlers/${encodeURIComponent(title)}`)),
    );
  }

  /** Overrides one of the core's templates with a box around a copy of it. */
  async function wrap(part: string) {
    const { title, text, tags } = await call('GET', address(`$:/core/ui/${part}`));
    await put({ title: `$:/site/${part}`, text });
    await put({
      title,
      tags,
      text: `<div class="site-box"><$transclude tiddler="$:/site/${part}" mode="block"/></div>`,
    });
  }

  let first = {};
  return {
    url,
    async reset(design) {
      await empty();
      const dated = design
        .order([...notes, ...(design.has('order') ? otherNotes : [])])
        .map((note, index) => ({ ...note, modified: `202403${28 - Math.floor(index / 4)}12${59 - index}00000` }));
      await Promise.all([...dated, ...settingsFor(design)].map(put));
      if (design.has('wrappers')) await Promise.all(wrappedParts.map(wrap));
      first = await stored();
    },
    changes: async () => changesBetween(first, await stored()),
    // It has next to no ids, so a change of either kind renames its classes.
    rewrite: (text, design) => text.replace(/\btc-/g, `${design.has('ids') ? design.id('tc') : design.class('tc')}-`),
    stop,
  };
}
