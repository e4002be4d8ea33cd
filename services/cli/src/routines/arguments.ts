import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Parameter, Routine } from '@watch-and-learn/contracts';
import type { Api } from '../api/api.ts';
import { CommandError } from '../command.ts';
import { upload } from '../files/upload.ts';
import { readSecret } from '../terminal/ask.ts';
import { output } from '../terminal/output.ts';

export interface HiddenSources {
  /** Each `NAME=VARIABLE`, or `NAME` if the variable is called the same. */
  fromEnv?: string[];
  fromStdin?: string;
}

export type Values = Record<string, string | string[]>;
type Pair = [name: string, value: string];

/** The word itself is not quoted in a complaint, as it may be a secret. */
export function splitPairs(words: string[], form: string): Pair[] {
  return words.map((word, index) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (name) return [name, value];
    throw new CommandError(
      `Expected ${form}, but number ${index + 1} is not. Put quotes around what has spaces.`,
      'usage',
    );
  });
}

function parameterCalled(parameters: Parameter[], name: string): Parameter {
  const parameter =
    parameters.find((each) => each.name === name) ?? parameters.find(({ formerNames }) => formerNames?.includes(name));
  if (parameter) return parameter;
  const names = parameters.map((each) => each.name).join(', ');
  throw new CommandError(`This routine has no parameter ${name}. It takes ${names || 'none'}.`, 'usage');
}

/** A name that comes again adds to its list. */
export function gather(parameters: Parameter[], pairs: Pair[]): Values {
  const byName = [...Map.groupBy(pairs, ([name]) => name)].map(([name, given]): [string, string | string[]] => {
    const values = given.map(([, value]) => value);
    const { kind, multiple } = parameterCalled(parameters, name);
    if (values.length === 1) return [name, values.join()];
    if (kind === 'list' || multiple) return [name, values];
    throw new CommandError(`${name} is given ${values.length} times, and takes one value.`, 'usage');
  });
  return Object.fromEntries(byName);
}

function fromEnvironment(choice: string): Pair {
  const [name = '', variable = name] = choice.split('=');
  const value = process.env[variable];
  if (value) return [name, value];
  throw new CommandError(`--from-env names a variable for ${name} that is not set, or is empty.`, 'usage');
}

async function fromStandardInput(parameter: Parameter): Promise<Pair> {
  const value = await readSecret(`${parameter.label} (it stays hidden): `);
  if (value) return [parameter.name, value];
  throw new CommandError(`Standard input has nothing for ${parameter.name}.`, 'usage');
}

/** A value that is no file here is left to the service, as the id or name of one that it has. */
async function uploadIfLocal(api: Api, value: string): Promise<string> {
  if (!existsSync(value) && !value.includes('/')) return value;
  const file = await upload(api, resolve(value));
  output.note(`Uploaded ${file.name}.`);
  return file.id;
}

export async function readArguments(
  api: Api,
  { parameters }: Routine,
  words: string[],
  { fromEnv = [], fromStdin }: HiddenSources,
): Promise<Values> {
  const open = splitPairs(words, 'arguments as NAME=value');
  for (const [name] of open.filter(([name]) => parameterCalled(parameters, name).secret)) {
    output.note(`Other users of this machine can read a command line. For ${name}, prefer --from-env or --from-stdin.`);
  }
  const hidden = fromEnv.map(fromEnvironment);
  if (fromStdin !== undefined) hidden.push(await fromStandardInput(parameterCalled(parameters, fromStdin)));

  const values = gather(parameters, [...open, ...hidden]);
  for (const [name, value] of Object.entries(values)) {
    if (parameterCalled(parameters, name).kind !== 'file') continue;
    const files: string[] = [];
    for (const each of [value].flat()) files.push(await uploadIfLocal(api, each));
    values[name] = Array.isArray(value) ? files : files.join();
  }
  return values;
}
