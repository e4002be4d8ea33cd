import { globSync } from 'node:fs';
import { CommandError, runCommand } from '../services/cli/src/command.ts';
import { dependencyFaults } from './check/dependencies.ts';
import { importFaults } from './check/imports.ts';
import { staleFiles } from './generate/files.ts';
import { root } from './root.js';
import { runTool } from './tools.ts';

function expectNone(faults: string[]): void {
  if (faults.length > 0) throw new CommandError(faults.join('\n'));
}

const projects = globSync('{services/*,operator,web,scripts,bench}/tsconfig.json', { cwd: root }).sort();

const checks: [name: string, check: () => Promise<void> | void][] = [
  ['format', (): Promise<void> => runTool('prettier', ['--check', '--log-level=warn', '.'])],
  ['import directions', (): void => expectNone(importFaults())],
  ['dependencies', (): void => expectNone(dependencyFaults())],
  ['unused code', (): Promise<void> => runTool('knip', ['--no-progress', '--no-config-hints'])],
  ['generated files', async (): Promise<void> => expectNone(await staleFiles())],
  ...projects.map((project): [string, () => Promise<void>] => [
    `types of ${project}`,
    (): Promise<void> => runTool('tsc', ['--project', project]),
  ]),
  ['lint', (): Promise<void> => runTool('eslint', ['--max-warnings=0', '.'])],
];

await runCommand(async () => {
  const failed: string[] = [];
  for (const [name, check] of checks) {
    try {
      await check();
      console.log(`ok    ${name}`);
    } catch (error) {
      console.log(`${(error as Error).message}\nFAIL  ${name}`);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new CommandError(`Failed: ${failed.join(', ')}.`);
});
