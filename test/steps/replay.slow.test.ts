import type { Action } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { learnRoutine } from '../../services/agent/src/routines/learning/index.ts';
import { elementWhere, readRecording, save, useClassroom } from './classroom.ts';

const room = useClassroom();
const play = (action: Action, handle?: string) =>
  room.pod.act({ kind: 'step', handle, step: { id: 'step', action, effects: [] } });

const table = (...names: string[]) => `${save}<table><tr><th>Name<th>Manager<th>
  ${names.map((name, index) => `<tr><td>${name}<td>Ann<td><button id="row${index}" onclick="save('${name}')">Delete</button>`).join('')}</table>`;

test('a row is found by its value, below the fold too, and never by a near one', async () => {
  await room.teach(table('Cy', 'Bob'));
  await room.click('#row1');
  await room.expectSteps(['click Delete']);
  const lesson = await room.learn('Delete Bob', 'request');
  room.change(table('Cy', 'Bob', ...Array.from({ length: 300 }, (_, index) => `Anna ${index}`), 'Anna', 'Dee', 'Dee'));
  await room.expectReplay(lesson, { Bob: 'anna' });
  expect(await room.replay(lesson, { Bob: 'Ann' })).toMatchObject({
    acted: false,
    failure: { code: 'target_not_found', message: expect.stringMatching(/"Delete" in the row of "Ann".*"Anna/) },
  });
  expect(await room.replay(lesson, { Bob: 'Dee' })).toMatchObject({
    acted: false,
    failure: { code: 'target_ambiguous' },
  });
  expect(room.saved()).toEqual(['Bob', 'Anna']);
});

test('a card is found by its title', async () => {
  const card = (name: string) =>
    `<div><div><h3>${name}</h3><p>In stock</p></div><div><button onclick="save('${name}')">Add</button><button>Compare</button></div></div>`;
  await room.teach(`${save}<div>${['Lamp', 'Desk lamp', 'Chair'].map(card).join('')}</div>`);
  await room.click('button');
  await room.expectReplay(await room.learn('Put the Lamp in the cart', 'request'), { Lamp: 'Chair' });
  expect(room.saved()).toEqual(['Lamp', 'Chair']);
});

test('a redesigned form is filled in, and a covered button is left alone', async () => {
  await room.teach(`<form method="post" action="/save"><label>Email <input id="a1" name="email"></label>
    <label>Name <input id="a2" name="name"></label><button class="go">Save</button></form>`);
  await room.enter('#a1');
  await room.vnc.type('a@b.test\tAnn');
  await room.click('button');
  const lesson = await room.learn('Add Ann', 'request', 'navigation');
  const redesigned = `<main><form method="post" action="/save"><button class="go" name="drop">Discard</button>
    <div><label for="a1">Name</label><input id="a1" name="name"></div>
    <div><label for="a2">Your address</label><input id="a2" name="email"></div><p><button>Save</button></form></main>`;
  room.change(redesigned);
  await room.expectReplay(lesson, { Ann: 'Bob' });
  room.change(
    `${redesigned}<div style="position: fixed; inset: 0" onclick="fetch('/save', { method: 'POST' })">Cookies?</div>`,
  );
  expect(await room.replay(lesson)).toMatchObject({
    acted: false,
    failure: { code: 'target_blocked', message: expect.stringContaining('covered by "Cookies?"') },
  });
  expect(room.saved().slice(1)).toEqual(['name=Bob&email=a%40b.test']);
});

test('a late write is awaited amid polls and clocks, and a refused one fails the step', async () => {
  room.site.route('/poll', 'ok');
  await room.teach(`${save}<input aria-label="Note"><p role="status" id="clock">Updated 0</p>
    <button onclick="setTimeout(() => save(document.querySelector('input').value), 900)">Keep</button>
    <script>setInterval(() => { fetch('/poll', { method: 'POST' }); clock.innerText = 'Updated ' + Date.now() }, 200)</script>`);
  await room.enter('input');
  await room.vnc.type('milk');
  await room.click('button');
  await room.expectSteps(['type Note milk', 'click Keep']);
  const demonstration = await readRecording(room.pod, 'Note milk', true);
  expect(demonstration.steps.map(({ step }) => step.effects)).toMatchObject([[], [{ url: room.site.url('/save') }]]);
  const lesson = learnRoutine(demonstration);
  await room.expectReplay(lesson, { milk: 'eggs' });
  expect(room.saved()).toEqual(['milk', 'eggs']);
  room.site.route('/save', (_, response) => response.writeHead(422).end());
  expect(await room.replay(lesson)).toMatchObject({
    acted: true,
    failure: { code: 'effect_missing', message: expect.stringContaining('422') },
  });
});

test('an error notice fails a form that the site answers with 200, and leaving a field saves it', async () => {
  await room.teach(`${save}<input id="name" aria-label="Name" onchange="save(value).then((reply) => reply.text()).then((html) => said.innerHTML = html)">
    <div id="said"></div>`);
  room.site.route('/save', ({ body }, response) =>
    response.end(body === 'Cy' ? '<p role="alert">That name is invalid' : ''),
  );
  await room.enter('#name');
  await room.vnc.type('Ann');
  await room.expectSteps(['type Name Ann']);
  await room.vnc.click({ x: 600, y: 500 });
  await room.expectSteps(['type Name Ann', 'press Name Tab']);
  const lesson = await room.learn('Call it Ann', 'request');
  await room.expectReplay(lesson, { Ann: 'Error report' });
  expect(room.saved()).toEqual(['Ann', 'Error report']);
  expect((await room.replay(lesson, { Ann: 'Cy' })).failure?.message).toContain('That name is invalid');
});

test('a field that cuts the text short fails the step', async () => {
  await room.open('<input aria-label="Code" maxlength="3">');
  const { target } = await elementWhere(room.pod, ({ name }) => name === 'Code');
  expect(await play({ type: 'type', target, value: 'abcdef' })).toMatchObject({
    acted: true,
    failure: { code: 'effect_missing', message: expect.stringContaining('"abc"') },
  });
});

test("scrolling moves the page's main area when the page itself has nowhere to go", async () => {
  await room.open(`<nav style="height: 50px; overflow: auto"><p style="height: 500px"></nav>
    <main style="height: 300px; overflow: auto"><div style="height: 3000px; width: 5000px"></div></main>`);
  const left = () =>
    room.evaluate(
      `(({ scrollHeight, scrollTop, clientHeight }) => scrollHeight - scrollTop - clientHeight)(document.querySelector('main'))`,
    );
  await play({ type: 'scroll', direction: 'down', amount: 'all' });
  expect(await left()).toBe(0);
  expect((await play({ type: 'scroll', direction: 'down', amount: 'page' })).text).toContain('no further');
  await play({ type: 'scroll', direction: 'up', amount: 'little' });
  expect(await left()).toBeGreaterThan(50);
  await play({ type: 'scroll', direction: 'right', amount: 'page' });
  expect(await room.evaluate(`document.querySelector('main').scrollLeft`)).toBeGreaterThan(500);
});

test('a handle dies with its element, and a link to a broken page fails', async () => {
  room.site.route('/broken', (_, response) => response.writeHead(500).end('Broken'));
  await room.open('<a href="/broken">Lost</a>');
  const { handle, target } = await elementWhere(room.pod, ({ name }) => name === 'Lost');
  expect(await play({ type: 'click', target }, handle)).toMatchObject({
    acted: true,
    failure: { code: 'navigation_failed' },
  });
  expect(await play({ type: 'click', target }, handle)).toMatchObject({
    acted: false,
    failure: { code: 'stale_reference' },
  });
});

test('a password stays in the browser process, even once shown, and is typed only on its origin', async () => {
  const secret = 'c0rrect h&rse';
  await room.teach(`${save}<input id="user" aria-label="User"><input id="key" type="password" aria-label="Key">
    <button id="show" onclick="key.type = 'text'">Show</button><input id="again" type="password" aria-label="Again">
    <button id="go" onclick="save(key.value + again.value); innerText = key.value; location.hash = '/' + key.value">Enter</button>`);
  const { socket, messages } = await room.pod.events();
  await room.enter('#user');
  await room.vnc.type('ann');
  await room.click('#show');
  await room.enter('#key');
  await room.vnc.type(secret);
  await room.enter('#again');
  await room.vnc.type(secret);
  await room.click('#go');
  await room.expectSteps(['type User ann', 'click Show', 'type Key <key>', 'type Again <key>', 'click Enter']);
  const demonstration = await readRecording(room.pod, `Sign in with ${secret}`, true);
  expect(demonstration.description).toEqual(['Sign in with ', { parameter: 'key' }]);
  const observation = await room.pod.observe();
  const left = [demonstration, observation, messages, await room.pod.json('GET', '/elements')];
  expect(JSON.stringify(left)).not.toContain('c0rr');
  socket.close();

  const { x, y } = await room.pointOf('#key');
  const field = { left: Math.round(x) - 70, top: Math.round(y) - 5, width: 140, height: 10 };
  for (const picture of [demonstration.steps.at(-1)!.frame!, observation.screenshot!]) {
    const pixels = await sharp(Buffer.from(picture, 'base64')).extract(field).greyscale().raw().toBuffer();
    expect(Math.max(...pixels)).toBeLessThan(120);
  }

  await room.pod.json('DELETE', '/recording');
  const lesson = learnRoutine(demonstration);
  expect(await room.replay(lesson)).toMatchObject({ acted: false, failure: { code: 'secret_unavailable' } });
  await room.pod.json('POST', '/secrets', [{ name: 'key', value: 'an0ther one' }]);
  await room.expectReplay(lesson);
  expect(room.saved()[1]).toBe('an0ther onean0ther one');
  lesson.steps[0]!.action = { type: 'navigate', url: room.site.otherUrl(new URL(demonstration.startUrl).pathname) };
  expect(await room.replay(lesson)).toMatchObject({ acted: false, failure: { code: 'secret_unavailable' } });
});
