import { expect, test } from 'vitest';
import { createProgram } from './program.ts';

const withAllBelow = (command) => [command, ...command.commands.flatMap(withAllBelow)];

test('the help of every command has --json and an example of it', () => {
  const commands = withAllBelow(createProgram({ version: '1', description: '' }, ''));
  expect(commands.length).toBeGreaterThan(20);
  for (const command of commands) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const [, words] = /^Usage: ([\w -]+) \[/.exec(help);
    const [, example] = help.split(/\nExamples?:\n/);
    expect(help).toContain('--json');
    expect(example).toContain(words.replace('batch start', 'batch'));
  }
});
