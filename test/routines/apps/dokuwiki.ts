import type { Person } from '../harness/person.ts';
import type { Task } from '../harness/task.ts';
import { dokuWiki, handbook, hashOf, pages, passwordOf } from './sites/dokuwiki.ts';

const path = '/doku.php';

const results: Record<string, Record<string, string>> = {
  printer: { first: 'office', second: 'suppliers', third: 'helpdesk' },
  invoice: { first: 'accounts', second: 'audit', third: 'suppliers', fourth: 'office' },
};

async function search(person: Person, words: string) {
  await person.click('#qsearch__in');
  await person.type(`${words}\n`);
  await person.see('.search-results-form');
}

async function addLine(person: Person, text: string) {
  await person.click('#wiki__text');
  await person.press('Control+End');
  await person.type(text);
  await person.click('#edbtn__save');
}

async function openUserManager(person: Person) {
  await person.click('#dokuwiki__usertools .admin a');
  await person.click({ css: '.admin_tasks a', text: 'User Manager' });
}

export const tasks: Task[] = [
  {
    name: 'DokuWiki: sign in and create a page',
    start: dokuWiki(),
    path,
    values: { user: 'ann', password: passwordOf('ann'), page: 'parking', text: 'Use the north gate' },
    wording: ({ user, password, page, text }) =>
      `Sign in as ${user} with the password ${password} and create the page ${page} saying ${text}`,
    async teach(person, { user, password, page, text }) {
      await person.click('#dokuwiki__usertools .login a');
      await person.fill('input[name=u]', user);
      await person.fill('input[name=p]', password);
      await person.click('#dw__login button');
      await person.see('#dokuwiki__usertools .logout');
      await search(person, page);
      await person.click('.page a.wikilink2');
      await person.fill('#wiki__text', text);
      await person.click('#edbtn__save');
    },
    expected: ({ page, text }) => [{ page: page.toLowerCase().replaceAll(' ', '_'), text }],
    trials: [
      { values: { user: 'bob', password: passwordOf('bob'), page: 'canteen', text: 'Lunch is at noon' } },
      { values: { page: 'Fire drill', text: '**Leave** by the stairs, and meet at [[office|the café]]' } },
      { values: { password: 'Not-my-password1' }, halts: /password/i },
    ],
  },
  {
    name: 'DokuWiki: edit a section',
    start: dokuWiki('ann'),
    path,
    values: { section: 'Holidays', line: 'Tell your team too' },
    wording: ({ section, line }) => `In the handbook section ${section}, add the line ${line}`,
    async teach(person, { section, line }) {
      await person.click({ css: '.page a', text: 'handbook' });
      await person.click(`.secedit button[title="${section}"]`);
      await addLine(person, line);
    },
    expected: ({ section, line }) => [{ page: 'handbook', section, text: `${handbook[section]}\n${line}` }],
    trials: [
      { values: { section: 'Expenses', line: 'Claim within 30 days' } },
      { values: { section: 'Health & safety', line: 'Dial 112, then tell Zoë' } },
      { values: { section: 'Working' }, halts: /Working/ },
    ],
  },
  {
    name: 'DokuWiki: edit a search result',
    start: dokuWiki('ann'),
    path,
    values: { word: 'printer', position: 'second', line: 'Checked in May' },
    wording: ({ word, position, line }) => `Search for ${word}, open the ${position} result and append ${line}`,
    async teach(person, { word, line }) {
      await search(person, word);
      await person.click({ css: '.search_fullpage_result dt a', index: 1 });
      await person.click('#dokuwiki__pagetools .edit a');
      await addLine(person, `\n${line}`);
    },
    expected({ word, position, line }) {
      const page = results[word]![position];
      return page ? [{ page, text: `${pages[page]}\n${line}` }] : [];
    },
    trials: [
      { values: { word: 'invoice', position: 'first', line: 'Ask Dana about VAT' } },
      { values: { word: 'invoice', position: 'fourth', line: 'See //terms// & conditions' } },
      { values: { position: 'fifth' }, halts: /fifth|5/ },
    ],
  },
  {
    name: 'DokuWiki: add a user',
    start: dokuWiki('admin'),
    path,
    values: { user: 'carla', name: 'Carla Ruiz', email: 'c.ruiz@example.com', password: 'Blue-Kettle-81' },
    wording: ({ user, name, email, password }) =>
      `Add the user ${user} named ${name} with the email ${email} and the password ${password}`,
    async teach(person, { user, name, email, password }) {
      await openUserManager(person);
      await person.click('#add_userid');
      await person.type(`${user}\t${password}\t${password}\t${name}\t${email}`);
      await person.click('button[name="fn[add]"]');
    },
    expected: ({ user, name, email, password }) => [{ user, password: hashOf(password), name, email, groups: 'user' }],
    trials: [
      { values: { user: 'dev', name: 'Dev Patel', email: 'dev@example.org', password: 'Green-Door-27' } },
      { values: { user: 'm.li', name: "Mei-Ling O'Hara 李", email: 'm.li+wiki@example.org', password: 'p&ss<W>rd%9' } },
      { values: { user: 'bob' }, halts: /already exists/ },
    ],
  },
  {
    name: 'DokuWiki: delete a user',
    start: dokuWiki('admin'),
    path,
    values: { user: 'bob' },
    wording: ({ user }) => `Delete the user ${user}`,
    async teach(person, { user }) {
      await openUserManager(person);
      await person.click(`input[name="delete[${user}]"]`);
      await person.click('#usrmgr__del');
      await person.press('Enter');
    },
    expected: ({ user }) => [{ deleted: user }],
    trials: [
      { values: { user: 'ann' } },
      { values: { user: 'j.oneil' } },
      { values: { user: 'robert' }, halts: /robert/ },
    ],
  },
];
