import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CommandTask, SettingsError } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadSites, planCommands } from './index.ts';

const sites = await loadSites();
const commandsOf = (text: string) => planCommands(text, sites)?.task.commands;

const go = (url: string) => ({ type: 'navigate', url });
const click = (target: string, manner?: string) => ({ type: 'click', target, manner });
const type = (value: string, field?: string) => ({ type: 'type', value, field });
const press = (key: string) => ({ type: 'press', key });
const scroll = (direction: string, amount: string) => ({ type: 'scroll', direction, amount });
const search = (query: string) => ({
  type: 'search',
  query,
  fallbackUrl: `https://duckduckgo.com/?q=${encodeURIComponent(query)}`,
});

it.each<[string, ...object[]]>([
  ['Navigate to github.com', go('https://github.com/')],
  ['please GO TO GitHub.', go('https://github.com/')],
  ['Could you open the Stack Overflow website?', go('https://stackoverflow.com/')],
  ['visit example.org/a/B?c=d,e#f', go('https://example.org/a/B?c=d,e#f')],
  ['Open "http://example.org:8080/x".', go('http://example.org:8080/x')],
  ['localhost:3000/admin', go('http://localhost:3000/admin')],
  ['go to 127.0.0.1:8080', go('http://127.0.0.1:8080/')],
  ['go to [::1]:81', go('http://[::1]:81/')],
  ['go to wiki:8080', go('http://wiki:8080/')],
  [
    'Go back, then reload the page and go forward',
    ...['back', 'reload', 'forward'].map((move) => ({ type: 'history', move })),
  ],
  ['Go to github and click on the login button', go('https://github.com/'), click('the login button')],
  [
    'Go to github. Click Sign in. Then scroll down',
    go('https://github.com/'),
    click('Sign in'),
    scroll('down', 'page'),
  ],
  ['Go to github\nclick Sign in', go('https://github.com/'), click('Sign in')],
  ['Click on the first link', click('the first link')],
  ['open the second result please', click('the second result')],
  ['Tap “Save and click more”', click('“Save and click more”')],
  ['Click Terms and Conditions', click('Terms and Conditions')],
  ['Click Save and close', click('Save and close')],
  ['Press Delete', click('Delete')],
  ['double-click Notes, then hover over Help', click('Notes', 'double'), click('Help', 'hover')],
  ['Click Delete and accept the dialog', click('Delete'), { type: 'dialog', accept: true }],
  ['press the Delete key, press ctrl+S and hit enter', press('Delete'), press('Control+s'), press('Enter')],
  ["Type 'hello' into the username field", type('hello', 'the username field')],
  ["Type 'this and that' into notes", type('this and that', 'notes')],
  ['Type "a  b. Then click into c" in Notes and press Enter', type('a  b. Then click into c', 'Notes'), press('Enter')],
  ['type rock and roll into Genre', type('rock and roll', 'Genre')],
  ['Enter ann@example.org in the email box', type('ann@example.org', 'the email box')],
  ['Type the word hello into Notes', type('hello', 'Notes')],
  ["Type into the name field 'Ann'", type('Ann', 'the name field')],
  ['First write "a" in Notes, then set the title to "b"', type('a', 'Notes'), type('b', 'the title')],
  ['Type hello, world', type('hello, world')],
  ['Fill in Name with Ann and City with Rome', type('Ann', 'Name'), type('Rome', 'City')],
  ['Type 10115 into the zip code field', type('10115', 'the zip code field')],
  ['Type x into the code editor', type('x', 'the code editor')],
  ['Type x into the card description and submit', type('x', 'the card description'), click('submit button')],
  ['Fill Note with call me if needed', type('call me if needed', 'Note')],
  ['Open wiki.acme/start', go('https://wiki.acme/start')],
  ['Open example.com in a new tab', { type: 'tab', operation: 'open' }, go('https://example.com/')],
  ['Clear the name field', type('', 'the name field')],
  [
    'Select Trinidad and Tobago from the country list',
    { type: 'select', option: 'Trinidad and Tobago', field: 'the country list' },
  ],
  ['choose "Large"', { type: 'select', option: 'Large' }],
  [
    'Tick remember me and uncheck the news box',
    { type: 'check', target: 'remember me', checked: true },
    { type: 'check', target: 'the news box', checked: false },
  ],
  ['Scroll to the bottom of the page', scroll('down', 'all')],
  ['scroll back to top', scroll('up', 'all')],
  ['Scroll up a little', scroll('up', 'little')],
  ['scroll all the way to the right', scroll('right', 'all')],
  ['scroll a bit to the left', scroll('left', 'little')],
  ["Search for 'AI tools' on YouTube", go('https://www.youtube.com/results?search_query=AI%20tools')],
  ['search wikipedia for C&A #1', go('https://en.wikipedia.org/w/index.php?search=C%26A%20%231')],
  [
    'Go to youtube and search for cats',
    go('https://www.youtube.com/'),
    go('https://www.youtube.com/results?search_query=cats'),
  ],
  ['Search for tents on shop.example', go('https://shop.example/'), { type: 'search', query: 'tents' }],
  ['Search the web for tents', go('https://duckduckgo.com/?q=tents')],
  ['Search for weather in New York', search('weather in New York')],
  ['Search for salt and pepper', search('salt and pepper')],
  ['Search for beauty and the beast', search('beauty and the beast')],
  ['Search for books on history', search('books on history')],
  ['Search for books on Node.js', search('books on Node.js')],
  ['Search for hotels in St. Louis, Missouri', search('hotels in St. Louis, Missouri')],
  ['Search for tents and click the first result', search('tents'), click('the first result')],
])('understands: %s', (text, ...commands) => expect(commandsOf(text)).toEqual(commands));

it.each([
  "don't click Delete",
  'Please do not go to github',
  "Click Save but don't close it",
  'Click Delete if the note is old',
  'Fill Name with Ann and leave Email empty',
  'Fill Name with Ann if it is empty',
  'Type bob into username and hunter2 for password',
  'Go to github and log in',
  'search is broken',
  "Click doesn't work",
  'ok.thanks',
  'Open john.smith',
  'Open Billing in a new tab',
  'Click it',
  'Click every Delete button',
  'Click Next three times',
  'Go to github and find the most starred repo',
  'Go to github and star it',
  'Go to the settings of my account',
  'Open the latest invoice',
  'Open report.pdf',
  'Open a new tab',
  'Open file:///etc/hostname',
  'Go to javascript:alert(1)',
  'Search for flights and book the cheapest',
  'Search for tents and grab a cheap one',
  'Search for tents, then compare prices',
  'Search for tents. What is the cheapest?',
  "Search for 'tents' on my usual shop",
  'Type my address into the form',
  'Type a summary of this page into Notes',
  'Fill in the form with test data',
  'Enter the competition',
  'Type into the name field Ann',
  'Type hello into Notes and save it in Drafts',
  'Write a poem in Notes',
  'Select the cheapest flight',
  'Check the weather',
  'Scroll until you see the price',
  "What's on the screen?",
  'ann@example.org',
  '3.14',
  'and',
  'please',
])('is no command: %s', (text) => expect(commandsOf(text)).toBeUndefined());

it.each([
  ['Type hunter2 into the password field', 'Type •••••• into the password field', 'hunter2'],
  ['Please enter "a and b" in PIN.', 'Please enter •••••• in PIN.', 'a and b'],
  [
    'Type ann into user and hunter2 into password, then press Enter',
    'Type ann into user and •••••• into password, then press Enter',
    'hunter2',
  ],
  ['Fill the card number with 4242 4242', 'Fill the card number with ••••••', '4242 4242'],
  ['Type bob into username and hunter2 as password', 'Type bob into username and •••••• as password', 'hunter2'],
  ['Type bob into username, password hunter2', 'Type bob into username, password ••••••', 'hunter2'],
  ['Type hunter2 into the code field and log in', 'Type •••••• into the code field and log in', 'hunter2'],
  ['Enter the password hunter2', 'Enter the password ••••••', 'hunter2'],
  ['Type hunter2 as the password', 'Type •••••• as the password', 'hunter2'],
])('keeps the secret out of: %s', (text, shownText, value) => {
  const planned = planCommands(text, sites)!;
  expect(planned).toMatchObject({ shownText, secrets: [{ value }] });
  expect(planned.task.commands).toContainEqual(expect.objectContaining({ secret: planned.secrets[0]!.name }));
  expect(JSON.stringify(planned.task)).not.toContain(value);
});

it('types any quoted text as it is', async () => {
  const text = fc.string({ unit: 'grapheme' }).filter((each) => !/["“”„]/.test(each));
  await fc.assert(
    fc.property(text, (value) => {
      expect(commandsOf(`Type "${value}" into Notes and press Enter`)).toEqual([type(value, 'Notes'), press('Enter')]);
    }),
    { seed: 2, numRuns: 500 },
  );
});

it('gives a valid task or none, whatever the words', async () => {
  const word = fc.constantFrom(
    ...'click type into and then , . " \' search for on go to scroll with fill please x \n'.split(' '),
  );
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 12 }), (words) => {
      const planned = planCommands(words.join(' '), sites);
      if (planned) expect(CommandTask.parse(planned.task).commands).not.toEqual([]);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

it.each([' ', ', ', 'and ', 'in ', '" ', 'please ', '\n', '.'])('copes with a message full of %j', (filler) => {
  expect(commandsOf(`Tell ${filler.repeat(19_000 / filler.length)} x`)).toBeUndefined();
});

describe('a sites file', () => {
  async function fileWith(content: string) {
    const folder = await mkdtemp(join(tmpdir(), 'wl-sites-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, 'sites.json'), content);
    return join(folder, 'sites.json');
  }

  it('replaces the known sites', async () => {
    const own = await loadSites(
      await fileWith(
        '{"searchEngine":"http://find.example/{query}","sites":[{"names":["Our wiki"],"url":"http://wiki.example/"}]}',
      ),
    );
    expect(planCommands('open our wiki', own)?.task.commands).toEqual([go('http://wiki.example/')]);
    expect(planCommands('open github', own)).toBeUndefined();
  });

  it.each([
    ['{', /JSON at position 1/],
    ['{"searchEngine":"https://find.example/","sites":[]}', /searchEngine: expected \{query\}/],
    ['{"searchEngine":"https://find.example/{query}","sites":[{"names":["a"],"url":"ftp://a"}]}', /sites\.0\.url/],
  ])('is refused, with the cause: %s', async (content, cause) => {
    const loading = loadSites(await fileWith(content));
    await expect(loading).rejects.toThrow(SettingsError);
    await expect(loading).rejects.toThrow(new RegExp(`WL_SITES_FILE.*${cause.source}`));
  });

  it('is refused when it is missing', () =>
    expect(loadSites('/no/such/sites.json')).rejects.toThrow(/WL_SITES_FILE.*no such file/));
});
