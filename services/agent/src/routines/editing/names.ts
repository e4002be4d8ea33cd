import type { Parameter } from '@watch-and-learn/contracts';

/** What the parameter that is or was called `name` is called now. */
export function currentName(parameters: Parameter[], name: string): string {
  if (parameters.some((parameter) => parameter.name === name)) return name;
  return parameters.find(({ formerNames }) => formerNames?.includes(name))?.name ?? name;
}

/** An earlier version's parameters, which go on answering to the names that they have had since. */
export function withLaterNames(earlier: Parameter[], later: Parameter[]): Parameter[] {
  return earlier.map((parameter) => {
    const { name, formerNames = [] } = parameter;
    const same = later.find((each) => each.name === currentName(later, name));
    const names = new Set([...formerNames, ...(same?.formerNames ?? []), same?.name ?? name]);
    const others = [...names].filter((other) => !earlier.some((each) => each.name === other));
    return others.length > 0 ? { ...parameter, formerNames: others } : parameter;
  });
}
