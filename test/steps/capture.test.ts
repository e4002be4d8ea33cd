import { expect, test } from 'vitest';
import { briefly, elementWhere, middleOf, readRecording, save, useClassroom } from './classroom.ts';

const addressBar = { x: 600, y: 63 };
const room = useClassroom();

test('a form is one step per intent, and replays with new values', async () => {
  await room.teach(`<form method="post" action="/save">
    <label>Name <input id="name" name="name" value="Your name"></label>
    <label>City <input name="city"></label>
    <label>Size <select name="size"><option>Small<option>Large<option>Medium</select></label>
    <label id="gift"><input type="checkbox" name="gift" hidden> Gift</label>
    <label><input type="radio" name="by" value="post"> Post</label>
    <label><input id="air" type="radio" name="by" value="air"> Air</label>
    <button>Order</button></form>`);
  await room.enter('#name');
  await room.vnc.press('Control+a');
  await room.vnc.type('Anx');
  await room.vnc.press('Backspace');
  await room.vnc.type('n\tKöln 日本\t');
  await room.vnc.press('ArrowDown');
  await room.click('#gift');
  await room.click('#air');
  await room.enter('#name');
  await room.vnc.press('Enter');
  await room.expectSteps([
    ...['type Name Ann', 'type City Köln 日本', 'select Size Large'],
    ...['check Gift true', 'check Air true', 'press Name Enter'],
  ]);
  const lesson = await room.learn('Order a Large box for Ann by Air', 'request', 'navigation');
  await room.expectReplay(lesson, { Ann: 'Bob', Large: 'medium', 'Köln 日本': 'Rome', Air: 'Post' });
  expect(room.saved()[1]).toBe('name=Bob&city=Rome&size=Medium&gift=on&by=post');
});

test('an option picked from the menu of a select is one step', async () => {
  await room.teach(`${save}<select aria-label="Size" onchange="save(value)"><option>Small<option>Large</select>`);
  await room.click('select');
  await expect.poll(() => room.evaluate('document.querySelector("select:open") !== null')).toBe(true);
  await room.vnc.type('L\n');
  await room.expectSteps(['select Size Large']);
  const { failure, acted } = await room.replay(await room.learn('Pick Large', 'request'), { Large: 'Larger' });
  expect({ acted, ...failure }).toMatchObject({ acted: false, code: 'option_not_found', message: /"Small", "Large"/ });
});

test('editors, masks and fields that are replaced at each key', async () => {
  await room.teach(`${save}<div id="note" contenteditable aria-label="Note"><p>old</p></div>
    <input id="phone" aria-label="Phone" onbeforeinput="event.preventDefault();
      if (/^\\d$/.test(event.data)) value += (value.length === 3 ? '-' : '') + event.data; else if (!event.data) value = ''">
    <span oninput="const { value } = firstChild; innerHTML = innerHTML; firstChild.focus(); firstChild.value = value"><input id="tag" aria-label="Tag"></span>
    <button onclick="save(JSON.stringify([note.innerText.split(/\\n+/), phone.value, tag.value]))">Keep</button>`);
  await room.enter('#note');
  await room.vnc.press('Control+a');
  await room.vnc.type('one\ntwo\t5551234\tred');
  await expect.poll(() => room.evaluate('tag.value')).toBe('red');
  await room.click('button');
  await room.expectSteps(['type Note one\ntwo', 'type Phone 555-1234', 'type Tag red', 'click Keep']);
  await room.expectReplay(await room.learn('Keep', 'request'), {
    'one\ntwo': 'a\nb',
    '555-1234': '7770000',
    red: 'blue',
  });
  expect(room.saved()[1]).toBe('[["a","b"],"777-0000","blue"]');
});

test('frames of both origins and shadow roots', async () => {
  room.site.route('/same', `<input aria-label="First" oninput="parent.first = value">`);
  room.site.route(
    '/cross',
    `${save}<p>Far away</p><input aria-label="Second"><button onclick="save(previousSibling.value)">Send</button>`,
  );
  await room.teach(`${save}<iframe id="same" src="/same"></iframe><iframe id="cross" src="${room.site.otherUrl('/cross')}"></iframe>
    <my-box><template shadowrootmode="open"><input id="third" aria-label="Third"><button id="keep"
      onclick="save(first + ' ' + previousSibling.value)"><slot></slot></button></template>Keep</my-box>`);
  await room.enter('#same', 'input');
  await room.vnc.type('one');
  await room.enter('#third');
  await room.vnc.type('three');
  await room.click('#keep');
  await room.enter('#cross', 'input');
  await room.vnc.type('two');
  await room.click('#cross', 'button');
  await room.expectSteps(['type First one', 'type Third three', 'click Keep', 'type Second two', 'click Send']);
  await room.site.received('/save', 1);
  const lesson = await room.learn('Fill in', 'request');
  const sent = lesson.steps.at(-1)!.action;
  const [recorded, real] = [middleOf('target' in sent ? sent.target! : null!), await room.pointOf('#cross', 'button')];
  expect(Math.hypot(recorded.x - real.x, recorded.y - real.y)).toBeLessThan(2);
  await room.expectReplay(lesson, { one: 'uno', two: 'due', three: 'tre' });
  expect(room.saved().slice(2)).toEqual(['uno tre', 'due']);
});

test('a click that opens a list is kept, though it is on a field', async () => {
  await room.teach(`${save}<input aria-label="Colour" onclick="colours.hidden = false">
    <ul id="colours" hidden onclick="save(event.target.innerText)"><li role="option">Red<li role="option">Green</ul>`);
  await room.click('input');
  await room.click('li');
  await room.expectSteps(['click Colour', 'click Red']);
  await room.expectReplay(await room.learn('Paint it Red', 'request'), { Red: 'Green' });
  expect(room.saved()).toEqual(['Red', 'Green']);
});

test('the address bar, Back, Forward and Reload are steps; where a page goes by itself is not', async () => {
  room.site.route('/second', `<a href="/third">On</a>`);
  room.site.route('/third', `<button onclick="history.back()">Return</button>`);
  const visits = () => room.site.requests.map(({ path }) => path).filter((path) => !path.startsWith('/page'));
  await room.teach('<p>Start</p>');
  await room.vnc.click(addressBar);
  await room.vnc.type(`${room.site.url('/second')}\n`);
  await room.vnc.click(await room.site.pointOf('/second', 'a'));
  await room.vnc.click(await room.site.pointOf('/third', 'button'));
  for (const [key, path, selector] of [
    ['Alt+ArrowRight', '/second', 'a'],
    ['F5', '/third', 'button'],
    ['Alt+ArrowLeft', '/third', 'button'],
  ] as const) {
    await room.site.pointOf(path, selector);
    const before = visits().length;
    await room.vnc.press(key);
    await expect.poll(() => visits().length).toBe(before + 1);
  }
  await room.expectSteps([
    ...[`navigate ${room.site.url('/second')}`, 'click On', 'click Return'],
    ...['history forward', 'history reload', 'history back'],
  ]);
  const taught = visits();
  await room.expectReplay(await room.learn('Look around'));
  expect(visits()).toEqual([...taught, ...taught]);
});

test('a tab that the person opens and closes', async () => {
  room.site.route('/aside', `${save}<button onclick="save('aside')">Aside</button>`);
  await room.teach(`${save}<button onclick="save('home')">Home</button>`);
  await room.vnc.press('Control+t');
  await room.expectSteps(['tab open 1']);
  await room.vnc.type(`${room.site.url('/aside')}\n`);
  await room.vnc.click(await room.site.pointOf('/aside', 'button'));
  await room.site.received('/save');
  await room.vnc.press('Control+w');
  await room.click('button');
  await room.expectSteps([
    'tab open 1',
    `navigate ${room.site.url('/aside')}`,
    'click Aside',
    'tab close 1',
    'tab select 0',
    'click Home',
  ]);
  await room.site.received('/save', 1);
  await room.expectReplay(await room.learn('Do both'));
  expect(room.saved().slice(2)).toEqual(['aside', 'home']);
});

test('text that misses its field is not kept, and a button reached by Tab is one click', async () => {
  await room.teach(`<input aria-label="Name"><button>Go on</button>`);
  await room.vnc.type('hunter2\tAnn\t\n');
  await room.expectSteps(['type Name Ann', 'click Go on']);
});

test('a page cannot forge steps', async () => {
  await room.teach(`<input aria-label="Name"><label><input type="checkbox">Agree</label><button>Real</button>`);
  await room.evaluate(`{
    const [field, label, button] = document.querySelectorAll('[aria-label], label, button');
    field.focus();
    document.execCommand('insertText', false, 'forged');
    label.click();
    button.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
  }`);
  expect(
    await room.evaluate('Object.getOwnPropertyNames(window).filter((name) => /watchAndLearn/.test(name))'),
  ).toEqual([]);
  await room.click('button');
  await room.expectSteps(['click Real']);
});

test("outside a recording only the person's steps are sent, typing under one id", async () => {
  await room.open(`<input aria-label="Name"><button>Go on</button>`);
  const { seq } = await room.pod.json<{ seq: number }>('DELETE', '/control');
  const { socket, messages } = await room.pod.events(seq);
  await room.pod.tool('click', { target: 'button' });
  room.vnc = await room.pod.vnc();
  await room.enter('input');
  await room.vnc.type('Ann');
  const steps = () => messages.filter((event) => event.type === 'step');
  await expect.poll(() => steps().at(-1)).toMatchObject({ by: 'person', step: { action: { value: 'Ann' } } });
  expect(new Set(steps().map(({ step }) => step.id)).size).toBe(1);
  socket.close();
});

test("the agent's tools and played steps are recorded once each", async () => {
  await room.open(`<form method="post" action="/save"><input name="name" aria-label="Name">
    <select name="size" aria-label="Size"><option>Small<option>Large</select>
    <input type="checkbox" name="gift" aria-label="Gift"><button>Order</button></form>`);
  await room.pod.json('POST', '/recording');
  const { snapshot } = await room.pod.observe();
  const field = (name: string, type: string, value: string) => {
    return { target: new RegExp(`"${name}".*?ref=(\\w+)`).exec(snapshot)![1], name, type, value };
  };
  const fields = [
    field('Name', 'textbox', 'Ann'),
    field('Size', 'combobox', 'Large'),
    field('Gift', 'checkbox', 'true'),
  ];
  const filled = await room.pod.tool('fill_form', { fields });
  expect(filled).toMatchObject({ action: { type: 'type', target: { name: 'Name' } }, frame: expect.any(String) });
  const { handle, target } = await elementWhere(room.pod, ({ name }) => name === 'Order');
  await room.pod.act({ kind: 'step', handle, step: { id: 'order', action: { type: 'click', target }, effects: [] } });
  expect(briefly(await readRecording(room.pod))).toEqual([
    'type Name Ann',
    'select Size Large',
    'check Gift true',
    'click Order',
  ]);
  await room.expectReplay(await room.learn('Order for Ann', 'request'), { Ann: 'Bob' });
  expect(room.saved()).toEqual(['name=Ann&size=Large&gift=on', 'name=Bob&size=Large&gift=on']);
});
