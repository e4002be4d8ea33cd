import type { Parameter, RunArguments } from '@watch-and-learn/contracts';

/** What a form's fields hold, by parameter. */
export type Texts = ReadonlyMap<string, string>;

/** What the API takes for the text in a parameter's field. */
export function argumentOf({ kind, multiple }: Parameter, text: string): string | string[] {
  return kind === 'list' || multiple ? text.split('\n').filter((line) => line.trim()) : text;
}

/** Without empty fields, and those of parameters that are gone. */
export function argumentsOf(parameters: Parameter[], texts: Texts): RunArguments {
  return Object.fromEntries(
    parameters.flatMap((parameter) => {
      const text = texts.get(parameter.name);
      return text ? [[parameter.name, argumentOf(parameter, text)]] : [];
    }),
  );
}

export function textsOf(values: RunArguments): Texts {
  return new Map(Object.entries(values).map(([name, value]) => [name, [value].flat().join('\n')]));
}

export function withoutSecrets(parameters: Parameter[]): Parameter[] {
  return parameters.filter(({ secret }) => !secret);
}
