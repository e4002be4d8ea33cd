import { expect, test } from 'vitest';
import { gather, splitPairs } from './arguments.ts';

const parameters = [
  { name: 'title', formerNames: ['subject'] },
  { name: 'tags', kind: 'list' },
];
const read = (...words: string[]) => gather(parameters, splitPairs(words, 'NAME=value'));

test('a value is all that follows the first =, and a list takes its name again', () => {
  expect(read('title=a=b, c\nd', 'tags=007', 'tags=')).toEqual({ title: 'a=b, c\nd', tags: ['007', ''] });
  expect(read('subject=x')).toEqual({ subject: 'x' });
});

test('what is wrong is named, without quoting a value', () => {
  expect(() => read('title=a', 'title=b')).toThrow('title is given 2 times');
  expect(() => read('titel=a')).toThrow('no parameter titel. It takes title, tags.');
  expect(() => read('title=open', 'sesame')).toThrow(/^(?!.*sesame).*number 2/);
});
