import type { Intent, Risk, Trigger } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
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

test('leave to delete one thing is none to delete everything', () => {
  expect(hasLeave({ risk: 'delete', subjects: [], caption: 'Delete all' }, ['Delete Ann'])).toBe(false);
});
