import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { elementWhere, save, useClassroom } from './classroom.ts';

const room = useClassroom();

test('a click never lands on what has slid under the pointer', async () => {
  await room.open(`<div id="box" style="display: flex"><button>Keep</button><button>Drop</button></div><script>
    var pressed = [];
    addEventListener('pointerdown', ({ target }) => pressed.push(target.innerText), { capture: true });
    setInterval(() => box.children[0].style.order = box.children[0].style.order === '1' ? '0' : '1', 15);
  </script>`);
  const { target, handle } = await elementWhere(room.pod, ({ name }) => name === 'Keep');
  let acted = 0;
  for (let round = 0; round < 20; round += 1) {
    const step = { id: 'keep', action: { type: 'click', target } as const, effects: [] };
    acted += Number((await room.pod.act({ kind: 'step', step, handle })).acted);
  }
  expect(acted).toBeGreaterThan(0);
  expect(await room.evaluate('pressed')).toEqual(Array(acted).fill('Keep'));
});

test('a write to another site fails the step when it is refused, and not when it is cut off or retried', async () => {
  const answerWith = (...statuses: number[]) =>
    room.site.route('/approve', (_, response) =>
      response.writeHead(statuses.shift()!, { 'access-control-allow-origin': '*' }).end(),
    );
  answerWith(200);
  await room.teach(`<button onclick="send().then(({ status }) => status === 401 && send())">Approve</button>
    <script>const send = () => fetch('${room.site.otherUrl('/approve')}', { method: 'POST' })</script>`);
  await room.click('button');
  const lesson = await room.learn('Approve it', 'request');
  answerWith(403);
  expect((await room.replay(lesson)).failure?.message).toContain('403');
  answerWith(401, 200);
  await room.expectReplay(lesson);
  room.site.route('/approve', (_, response) => response.destroy());
  await room.expectReplay(lesson);
});

test('nothing is done in a panel until the clicked record has come', async () => {
  room.site.route('/users/7', (_, response) => response.end('Bob'));
  await room.teach(`${save}<button id="show" onclick="fetch('/users/7').then((reply) => reply.text()).then((name) => who.innerText = name)">Next user</button>
    <aside><p id="who">Ann</p></aside><footer><button id="drop" onclick="save(who.innerText)">Delete</button></footer>`);
  await room.click('#show');
  await expect.poll(() => room.evaluate('who.innerText')).toBe('Bob');
  await room.click('#drop');
  await room.site.received('/save');
  await room.expectSteps(['click Next user', 'click Delete']);
  const lesson = await room.learn('Delete the next user', 'request');
  room.site.route('/users/7', (_, response) => sleep(3000).then(() => response.end('Bob')));
  await room.expectReplay(lesson);
  room.site.route('/users/7', (_, response) => response.writeHead(500).end());
  expect((await room.replay(lesson)).failure?.message).toContain('500');
  expect(room.saved()).toEqual(['Bob', 'Bob']);
});

test('a question may name the row that a value picked by another of its cells', async () => {
  const row = (id: string, name: string) =>
    `<tr><td>${id}<td>${name}<td><button onclick="confirm('Delete ${name}?') && save('${name}')">Delete</button>`;
  await room.teach(`${save}<table><tr><th>Id<th>Name<th>${row('U-17', 'Ann Lee')}${row('U-18', 'Bob Ray')}</table>`);
  await room.vnc.click(await room.pointOf('button'));
  await room.expectSteps(['click Delete']);
  const lesson = await room.learn('Delete U-17', 'dialog');
  await room.pod.json('DELETE', '/control');
  await room.pod.act({ kind: 'step', step: { id: 'no', action: { type: 'dialog', accept: false }, effects: [] } });
  await room.expectReplay(lesson, { 'U-17': 'U-18' });
});
