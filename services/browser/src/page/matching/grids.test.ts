import type { Target } from '@watch-and-learn/contracts';
import { expect, it } from 'vitest';
import { choose } from './choose.ts';

const names = ['App/monday', 'App/tuesday', 'Site/monday', 'Site/tuesday'];

function box(name: string): Target {
  const [project = '', day] = name.split('/');
  return {
    tag: 'input',
    role: 'textbox',
    attributes: { name },
    group: { fields: names.filter((other) => other !== name), companions: [] },
    row: { texts: [project], columns: ['Project'], cell: `column ${day}`, path: project },
    position: { index: names.indexOf(name), count: names.length },
  };
}

function chosen(project: string, day: string) {
  const taught = box('App/tuesday');
  const row = { ...taught.row, texts: [project], identity: project, cell: `column ${day}` };
  const sought = { target: { ...taught, row }, slotted: ['row.texts.0', 'row.identity', 'row.cell'] };
  return choose(
    sought,
    names.map((name) => ({ target: box(name) })),
  );
}

it('finds the box in the row and the column that values name', () =>
  expect(chosen('Site', 'monday')).toMatchObject({ found: { target: { attributes: { name: 'Site/monday' } } } }));

it('takes no other column for one that is missing', () => expect(chosen('Site', 'sunday')).toEqual({ missing: true }));
