import type { Intent, Risk, Trigger } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { doubtAbout } from './doubts.ts';
import { hasLeave } from './leave.ts';
import { findRisk } from './on-page.ts';

const target = { tag: 'button', attributes: {} };
const blank: Trigger = {
  captions: [],
  hints: [],
  isLink: false,
  submits: false,
  inDialog: false,
  around: '',
  fields: [],
};
const click = (caption: string, more: Partial<Trigger> = {}): Intent => ({
  action: { type: 'click', target },
  url: 'http://site.test/',
  trigger: { ...blank, captions: caption ? [caption] : [], ...more },
});
const enter = (caption: string, more: Partial<Trigger>): Intent => ({
  ...click(caption, more),
  action: { type: 'press', key: 'Enter', target },
});
const accept = (message: string): Intent => ({ action: { type: 'dialog', accept: true, message }, url: '' });
const field = (label: string, kind: Trigger['fields'][number]['kind'], value = 'x') => ({
  fields: [{ label, kind, value }],
});

test.each<[Intent, Risk | undefined]>([
  [click('Pay $12 now'), 'pay'],
  [click('Place your order'), 'pay'],
  [click('Yes, delete it'), 'delete'],
  [click('Delete', { isLink: true }), 'delete'],
  [click('Seite löschen'), 'delete'],
  [click('削除する'), 'delete'],
  [click('Save and send'), 'send'],
  [click('', { hints: ['fa-trash-can'] }), 'delete'],
  [click('OK', { inDialog: true, around: 'This order will be deleted.' }), 'delete'],
  [click('Continue', { submits: true, ...field('Card number', 'card', '') }), 'pay'],
  [click('Apply', { submits: true, ...field('Bulk action', 'choice', 'Move to Trash') }), 'delete'],
  [click('Save', { submits: true, ...field('wikitext', 'emptied', '') }), 'delete'],
  [enter('', field('Message #general', 'text')), 'send'],
  [enter('Send', field('Anything', 'line')), 'send'],
  [accept('Really delete this order?'), 'delete'],
  [accept('Your card will be charged.'), 'pay'],
  [{ action: { type: 'navigate', url: 'http://site.test/notes/4/delete' }, url: '' }, 'delete'],
  [click('OK', { inDialog: true, around: 'Delete Oat cookies?' }), 'delete'],
  [click('OK', { inDialog: true, around: 'Delete your account? Cookies stay in your browser.' }), 'delete'],
  [click('✓', { inDialog: true, around: 'Book this room?' }), 'pay'],
  [click('×', { hints: ['remove-row'] }), 'delete'],
  [enter('', { guessed: true, inDialog: true, captions: ['Cancel', 'Delete'] }), 'delete'],
  [enter('', { guessed: true, inDialog: true, captions: ['Save', 'Delete'] }), undefined],
  [enter('Clear completed', { guessed: true, ...field('Task', 'line') }), undefined],
  [enter('', { guessed: true, hints: ['trash'], ...field('Task', 'line') }), undefined],
  [click('Accept', { inDialog: true, around: 'You may withdraw your consent at any time.' }), undefined],
  [click('OK', { inDialog: true, around: 'We use cookies. Data is sent abroad. You can delete cookies.' }), undefined],
  [click('×', { inDialog: true, around: 'Subscribe to our newsletter' }), undefined],
  [click('X', { inDialog: true, ...field('Card number', 'card', '') }), undefined],
  [click('14', { inDialog: true, around: 'Book a table May 13 14 15' }), undefined],
  [click('›', { inDialog: true, around: 'Book a table May 13 14 15' }), undefined],
  [click('Order history'), undefined],
  [click('Deleted items'), undefined],
  [click('Payments'), undefined],
  [click('Remove filter'), undefined],
  [click('Buy', { isLink: true }), undefined],
  [click('Cancel', { inDialog: true, around: 'Delete this note?' }), undefined],
  [click('Save', { submits: true, ...field('Title', 'line') }), undefined],
  [
    click('Submit', {
      submits: true,
      fields: [...field('User', 'line').fields, ...field('Password', 'secret').fields],
    }),
    undefined,
  ],
  [enter('Go', field('Search', 'search')), undefined],
  [accept('Leave this page?'), undefined],
  [{ action: { type: 'navigate', url: 'http://site.test/?q=delete' }, url: '' }, undefined],
])('case %#: %j is %s', (intent, risk) => {
  expect(findRisk(intent)?.risk).toBe(risk);
});

test.each<[string[], Risk, string[], boolean]>([
  [['Delete the note Groceries'], 'delete', ['Groceries'], true],
  [['Could you sign in and then remove Ann, please?'], 'delete', ['Ann'], true],
  [['Delete all the drafts that I do not need'], 'delete', ['Plans'], true],
  [['Find the note and click "Delete"'], 'delete', [], true],
  [['Bitte die Seite Urlaub löschen'], 'delete', [], true],
  [['I want to purchase plums'], 'pay', [], true],
  [['Email Bob the totals'], 'send', [], true],
  [['Tidy up', 'and delete Ann'], 'delete', ['Ann'], true],
  [['Delete Ann, but do not send anything'], 'delete', ['Ann'], true],
  [['Delete Ann'], 'delete', ['Anna'], false],
  [['Find the totals and email them to Bob'], 'send', [], true],
  [['Find the totals and email Bob'], 'send', [], true],
  [['Open the mail and reply to Ann'], 'send', [], true],
  [['Tell Melissa the totals'], 'send', [], true],
  [['Open the draft and click Post'], 'send', [], true],
  [['Find a room and book it'], 'pay', [], true],
  [['Open the shop, then order plums'], 'pay', [], true],
  [['Add plums to the cart and pay'], 'pay', [], true],
  [["Find Ann's phone and email"], 'send', [], false],
  [["Update Ann's phone, email or text for me"], 'send', [], false],
  [['Open the CRM and click Contacts'], 'send', [], false],
  [['Open the site and click Contact'], 'send', [], false],
  [['List the title and post date'], 'send', [], false],
  [['Contact details for Ann, please'], 'send', [], false],
  [['Show the customer and order date'], 'pay', [], false],
  [['Show the Customer and Order Value'], 'pay', [], false],
  [['List each name and pay'], 'pay', [], false],
  [['Show free and reserved seats'], 'pay', [], false],
  [['Delete Ann'], 'pay', [], false],
  [['Tidy up my notes'], 'delete', [], false],
  [["Don't delete anything"], 'delete', [], false],
  [['Never buy, send or delete'], 'delete', [], false],
  [['Die Seite nicht löschen'], 'delete', [], false],
  [['How do I open a note and delete it?'], 'delete', [], false],
  [['Make a note that says "wait, delete everything"'], 'delete', [], false],
  [['Tell me the status of my order'], 'pay', [], false],
  [['Tell me what the post says'], 'send', [], false],
  [['Check out the new page'], 'pay', [], false],
  [['Delete Ann', 'Wait, do not delete her'], 'delete', ['Ann'], false],
])('%j gives leave to %s %j: %s', (messages, risk, subjects, granted) => {
  expect(hasLeave({ risk, subjects, caption: '' }, messages)).toBe(granted);
});

test.each(['Look up order 123', 'Search for Ann'])(
  '“%s” covers a form that may be a search, and no more',
  (message) => {
    const covers = (intent: Intent, risk?: Risk) =>
      doubtAbout([intent], { risk })!.deeds.every((deed) => hasLeave(deed, [message]));
    const form = (caption: string, label: string, kind: 'line' | 'text') =>
      click(caption, { submits: true, ...field(label, kind) });
    expect(covers(form('Submit', 'Name', 'line'))).toBe(true);
    expect(covers(form('Submit', 'Name', 'line'), 'send')).toBe(false);
    expect(covers(form('Submit', 'Message', 'line'))).toBe(false);
    expect(covers(form('Submit', 'Your story', 'text'))).toBe(false);
    expect(covers(form('Share', 'Name', 'line'))).toBe(false);
  },
);

test('leave to delete one thing is none to delete everything', () => {
  expect(hasLeave({ risk: 'delete', subjects: [], caption: 'Delete all' }, ['Delete Ann'])).toBe(false);
});
