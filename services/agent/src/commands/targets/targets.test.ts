import type { PageElement, Target } from '@watch-and-learn/contracts';
import { expect, it } from 'vitest';
import { targetsFor } from '../actions.ts';
import { chooseTargets, searchBoxes } from './choose.ts';
import { narrowByAnswer } from './question.ts';

function element(role: string, name?: string, more: Partial<Target> = {}, landmarks: string[] = []): PageElement {
  const target = { tag: 'x', role, name, attributes: {}, ...more };
  return {
    handle: '',
    target,
    editable: role.endsWith('box') && role !== 'checkbox',
    disabled: false,
    focused: false,
    secret: false,
    landmarks,
  };
}
const button = (name: string, row?: string) =>
  element('button', name, { row: row ? { texts: [row, name], identity: row } : undefined });
const link = (name: string, href = `/${name}`, ...landmarks: string[]) =>
  element('link', name, { attributes: { href } }, landmarks);
const deleteIn = (...texts: string[]) =>
  element('button', 'Delete', { row: { texts, identity: texts[0], columns: ['Name', 'More'] } });
const field = (name?: string, more?: Partial<Target>) => element('textbox', name, more);

it.each<[string, PageElement[], number[]]>([
  ['the login button', [link('Sign up'), button('Log in')], [1]],
  ['the login button', [link('Sign up'), link('Sign in'), button('Sign in with a passkey')], [1]],
  ['the login button', [field('Login'), link('Log in'), button('Log in')], [2]],
  ['login', [link('Sign in'), link('Log in')], [1]],
  ['login', [link('Log out'), link('Blog index')], []],
  ['Ann', [link('Anna'), link('Joann')], []],
  ['Ann', [link('Anna'), link('Ann Lee')], [1]],
  ['Ann', [link('Ann Ray'), link('Ann Lee')], [0, 1]],
  ['Delete', [button('Delete all'), button('Delete')], [1]],
  ['Delete', [button('Delete all')], []],
  ['Save', [button('Don’t save')], []],
  ['Save', [button('Save changes')], [0]],
  ['Save', [button('Save and publish')], []],
  ['account', [button('Close account'), link('Close account')], []],
  ['order', [button('Place order')], []],
  ['Cancel', [button('Cancel order')], []],
  ['accept', [link('I do not want to accept these cookies')], []],
  ['repository', [button('Delete this repository and all of its forks')], []],
  ['newsletter', [element('checkbox', 'Opt out of newsletter'), element('checkbox', 'Send the newsletter')], [1]],
  ['Send', [button('Send message')], [0]],
  ['Buy', [button('Buy now')], [0]],
  ['cart', [button('Add to cart'), button('View cart')], [1]],
  ['Terms', [link('Terms and Conditions')], [0]],
  ['forgot password', [link('Forgot your password?')], [0]],
  ['the menu', [button('Menu'), link('Home')], [0]],
  ['the icon', [button('Pay now')], []],
  ['the menu for Ann', [button('Delete', 'Ann')], []],
  ['Delete for Ann', [deleteIn('Bob', 'invited by Ann')], []],
  ['Delete for Ann', [deleteIn('7', 'Bob'), deleteIn('8', 'Ann Lee')], [1]],
  ['Delete for Ann', [deleteIn('Ann Lee', 'Bob'), deleteIn('Carl', 'Ann')], [0, 1]],
  ['Delete in row 2', [deleteIn('Ann', '2'), deleteIn('Bob', '5')], [1]],
  ['Delete in the last row', [button('Delete', 'Ann'), button('Delete', 'Bob')], [1]],
  [
    'Delete in row 1',
    [{ ...deleteIn('Ann'), target: { ...deleteIn('Ann').target, name: 'Edit' } }, deleteIn('Bob')],
    [],
  ],
  ['cafe & bar', [link('Café and Bar')], [0]],
  ['C++', [link('C#'), link('C'), link('C++')], [2]],
  ['1.5', [link('15'), link('1.5')], [1]],
  ['"×"', [button('+'), button('×')], [1]],
  ['Pricing', [link('Pricing'), link('Pricing')], [0]],
  ['More', [link('More', '/a'), link('More', '/b')], [0, 1]],
  ['More', [link('More', '#'), link('More', '#')], [0, 1]],
  ['Pricing', [link('Pricing for teams', '/p'), link('Pricing for you', '/p')], [0]],
  ['OK', [button('OK'), element('button', 'OK', {}, ['dialog'])], [1]],
  ['Copy link', [link('Copy'), button('Copy link')], [1]],
  ['the link called "Help"', [link('Help'), link('Home')], [0]],
  ['the first link', [link('Home', '/', 'navigation'), button('Go'), link('One'), link('Two')], [2]],
  ['the last link', [link('One', '/1', 'main'), link('Two', '/2', 'main'), link('Legal')], [1]],
  ['the 3rd link', [link('One'), link('Two')], []],
  ['the second Edit button', [button('Edit'), button('Drop'), button('Edit')], [2]],
  ['Last', [button('Next'), button('Last'), button('Help')], [1]],
  ['the first one', [button('Pay')], []],
  ['Delete next to Ann', [button('Delete', 'Anna'), button('Delete', 'Ann')], [1]],
  ['the Delete button in the row for Ann', [button('Delete', 'Anna'), button('Delete', 'Bob')], []],
  ['the username field', [field('Password'), field('Username or email address')], [1]],
  ['the username field', [field(undefined, { placeholder: 'User name' }), field('Name')], [0]],
  ['the username field', [field('Who?', { attributes: { id: 'user_name' } }), field('Name')], [0]],
  ['the first name field', [field('Name'), field('First name')], [1]],
  ['the last name field', [field('Name')], []],
  ['the name field', [field('First name'), field('Last name')], [0, 1]],
  ['the text field', [field('Tag', { attributes: { type: 'text' } }), field('Type the text here')], [1]],
  ['the text field', [button('Send'), field('Message')], [1]],
  ['the second text field', [field('A'), field('B')], [1]],
  ['the second field', [field('A'), button('B'), field('C')], [2]],
  ['the search box', [button('Search'), field('Search')], [1]],
])('%s (%#)', (phrase, elements, expected) => {
  expect(chooseTargets(phrase, elements).map((found) => elements.indexOf(found))).toEqual(expected);
});

it('knows a search box from other fields', () => {
  const box = field(undefined, { attributes: { name: 'q' } });
  expect(searchBoxes([field('Research topic'), box, { ...box }, button('Search')])).toEqual([box]);
});

it.each([
  ['the second one', [1]],
  ['2.', [1]],
  ['number 1', [0]],
  ['the last Delete', [2]],
  ["Ann's", [0]],
  ['the one for Lee', [1, 2]],
  ['click the second button', [1]],
  ['Click Delete for Bob', [2]],
  ['Click Edit for Bob', []],
  ['Click the first link', []],
  ['4', []],
  ['not the first', []],
])('the answer %s', (answer, expected) => {
  const candidates = ['Ann', 'Ann Lee', 'Bob Lee'].map((row) => button('Delete', row));
  expect(narrowByAnswer(answer, candidates).map((found) => candidates.indexOf(found))).toEqual(expected);
});

it('types a secret only into a secret field or one of that very name', () => {
  const command = { type: 'type', field: 'the password field', value: '', secret: 'held' } as const;
  const [hidden, named] = [{ ...field('Your password here'), secret: true }, field('Password')];
  const open = [field('Password hint'), field('Search', { placeholder: 'Search password help' })];
  expect([[], [hidden], [named]].map((more) => targetsFor(command, [...open, ...more]))).toEqual([
    [],
    [hidden],
    [named],
  ]);
});

it('chooses an option only in the group that was named', () => {
  const yes = (heading: string) => element('radio', 'Yes', { neighbours: { heading } });
  const command = { type: 'select', option: 'Yes', field: 'Newsletter' } as const;
  expect(targetsFor(command, [yes('Erase my data?')])).toEqual([]);
  expect(targetsFor(command, [yes('Erase my data?'), yes('Get the newsletter?')])).toEqual([
    yes('Get the newsletter?'),
  ]);
});
