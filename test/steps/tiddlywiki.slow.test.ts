import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { learnRoutine } from '../../services/agent/src/routines/learning/index.ts';
import { type Pod, startPod } from '../support/pod.ts';
import { startTiddlyWiki, type TiddlyWiki } from '../support/tiddlywiki.ts';
import { elementWhere, enterField, middleOf, readRecording, replay } from './classroom.ts';

let teacher: Pod;
let player: Pod;
let wiki: TiddlyWiki;

beforeAll(async () => {
  [teacher, player, wiki] = await Promise.all([startPod(), startPod(), startTiddlyWiki()]);
});
afterAll(() => Promise.all([teacher.stop(), player.stop(), wiki.stop()]));

test.each([
  { pace: 'at machine speed', pause: 0, title: 'Groceries', titles: ['Trip', 'Plan B: 50% / café'] },
  { pace: 'with pauses in which drafts are saved', pause: 1300, title: 'Shopping', titles: ['Week 2', 'New'] },
])('a note taught $pace is made again with other values', async ({ pause, title, titles }) => {
  await teacher.open(wiki.url);
  const create = await elementWhere(teacher, ({ classes }) => classes?.some((name) => name.includes('new-tiddler')));
  await teacher.json('POST', '/recording');
  const vnc = await teacher.vnc();
  await vnc.click(middleOf(create.target));
  await expect
    .poll(async () => (await elementWhere(teacher, ({ classes }) => classes?.includes('tc-titlebar'))).focused)
    .toBe(true);
  await sleep(pause);
  await vnc.type(title);
  await sleep(pause);
  await enterField(
    teacher,
    vnc,
    middleOf((await elementWhere(teacher, ({ tag, frames }) => tag === 'textarea' && !!frames)).target),
  );
  await vnc.type('milk and eggs');
  await sleep(pause);
  await vnc.click(
    middleOf(
      (await elementWhere(teacher, ({ classes }) => classes?.some((name) => name.endsWith('Buttons%2Fsave')))).target,
    ),
  );
  await expect.poll(() => wiki.note(title)).toBe('milk and eggs');

  const demonstration = await readRecording(teacher, `Create a note titled ${title} with the text milk and eggs`, true);
  await teacher.json('DELETE', '/recording');
  expect(demonstration.steps.map(({ step }) => step.action.type)).toEqual(['click', 'type', 'type', 'click']);
  expect(demonstration.steps.every(({ frame }) => frame)).toBe(true);

  for (const other of titles) {
    const text = `pack the tent\nfor ${other}`;
    const { failure } = await replay(player, learnRoutine(demonstration), { [title]: other, 'milk and eggs': text });
    expect(failure).toBeUndefined();
    expect(await wiki.note(other)).toBe(text);
    expect(await wiki.note("Draft of 'New Tiddler'")).toBeUndefined();
  }
});
