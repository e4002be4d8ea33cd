import { expect, test } from 'vitest';
import { templateData } from '../../../test/support/operator.ts';
import { readTemplate } from './template.ts';

const read = (data: Record<string, string>, key = 'AAAA') =>
  readTemplate({ metadata: { name: 'wl', uid: 'u', resourceVersion: '1' }, data }, key);

test('a pod never restarts, and is told its UID and the key', () => {
  const { spec } = read(templateData());
  expect(spec.restartPolicy).toBe('Never');
  expect(spec.containers[0].env).toEqual([
    { name: 'WL_POD_UID', valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } },
    { name: 'WL_POD_PUBLIC_KEY', value: 'AAAA' },
  ]);
});

test('the hash follows the template and the key, and nothing else', () => {
  const { hash } = read(templateData());
  expect(read({ ...templateData(), other: 'entry' }).hash).toBe(hash);
  expect(read(templateData('browser:2')).hash).not.toBe(hash);
  expect(read(templateData(), 'BBBB').hash).not.toBe(hash);
});

test.each([
  [{}, 'no pod.json'],
  [{ 'pod.json': 'spec:' }, 'not valid JSON'],
  [{ 'pod.json': '{"spec":{"containers":[{"name":"browser"}]}}' }, 'a port named http'],
])('%j is refused', (data, words) => {
  expect(() => read(data)).toThrow(words);
});
