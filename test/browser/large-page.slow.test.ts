import type { PageElement } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { save, useClassroom } from '../steps/classroom.ts';

const room = useClassroom();

// Ten elements a row.
const rows = Array.from(
  { length: 5_000 },
  (
    _,
    index,
  ) => `<tr><td><a href="/orders/${index}">Order ${index}</a><td><b>Customer ${index}</b><td><i>${index % 90}.50</i>
    <td><span><button onclick="save('${index}')">Approve</button></span>`,
);
const orders = `<table style="table-layout: fixed; width: 100%"><thead><tr><th>Order<th>Customer<th>Total<th></thead>${rows.join('')}</table>${save}`;

test('a page of 50,000 elements can be observed and searched, and a click on it taught and replayed', async () => {
  await room.teach(orders);
  expect(await room.evaluate('document.querySelectorAll("*").length')).toBeGreaterThan(50_000);
  await room.click('tbody tr:nth-child(4) button');
  const lesson = await room.learn('Approve Order 3', 'request');
  await room.expectReplay(lesson, {
    [lesson.parameters[0]!.example!]: lesson.parameters[0]!.example!.replace('3', '4321'),
  });
  expect(room.saved()).toEqual(['3', '4321']);

  const elements = await room.pod.json<PageElement[]>('GET', '/elements');
  expect(elements.filter(({ target }) => target.name === 'Order 4999')).toHaveLength(1);

  const { snapshot, failure } = await room.pod.observe();
  expect(failure).toBeUndefined();
  expect(snapshot).toContain('Order 0');
  expect(snapshot.length).toBeLessThan(100_000);
  expect((await room.pod.tool('find', { text: 'Customer 4998' })).text).toContain('Customer 4998');
});
