import type { ColumnChoices, Parameter, SheetProblem } from '@watch-and-learn/contracts';
import { quote } from '../routines/step-summary.ts';

export type Named = Pick<Parameter, 'name' | 'label' | 'formerNames'>;

/** What a results file says about each row, beside its values and outputs. */
export const resultHeaders = { row: 'Batch row', line: 'Batch line', status: 'Batch status', error: 'Batch error' };

const letterSuffix = / \(column [A-Z]+\)$/;

/** “ First-Name* ”, `first_name` and `firstName` are one header. */
export function headerKey(header: string): string {
  return header
    .replace(letterSuffix, '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}

export function columnLetter(index: number): string {
  return (index >= 26 ? columnLetter(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

/** Blank and doubled headers get their column's letter, so that each can be chosen. */
export function uniqueHeaders(cells: string[]): string[] {
  const tidy = cells.map((cell) => cell.replace(letterSuffix, '').replace(/\s+/g, ' ').trim());
  return tidy.map((header, index) =>
    header && tidy.indexOf(header) === tidy.lastIndexOf(header)
      ? header
      : `${header || 'No header'} (column ${columnLetter(index)})`,
  );
}

export function namesOf({ name, label, formerNames = [] }: Named): string[] {
  return [name, label, ...formerNames];
}

export function listed(texts: string[]): string {
  return texts.slice(0, 20).map(quote).join(', ') + (texts.length > 20 ? ` and ${texts.length - 20} more` : '');
}

export function parameterInWords({ name, label }: Named): string {
  return headerKey(name) === headerKey(label) ? quote(name) : `${quote(name)} (${quote(label)})`;
}

/** The header for each parameter that has one: the chosen one, else one like its name, its label or a former name. */
export function matchColumns(
  parameters: Named[],
  headers: string[],
  choices: ColumnChoices = {},
): { columns: ColumnChoices; problems: SheetProblem[] } {
  const chosen = new Map(Object.entries(choices));
  const columns = new Map<string, string>();
  const problems: SheetProblem[] = [...chosen.keys()]
    .filter((name) => !parameters.some((parameter) => parameter.name === name))
    .map((name) => ({ message: `A column is chosen for ${quote(name)}, which is no parameter of this routine.` }));
  const like = (text: string): string[] =>
    headers.filter((header) => headerKey(header) !== '' && headerKey(header) === headerKey(text));
  const free = (text: string): string[] => like(text).filter((header) => ![...columns.values()].includes(header));
  const open = new Set(parameters);

  function settle(parameter: Named, found: string[]): void {
    const [header] = found;
    if (header === undefined) return;
    open.delete(parameter);
    if (found.length === 1) return void columns.set(parameter.name, header);
    problems.push({
      parameter: parameter.name,
      message: `More than one column could feed ${parameterInWords(parameter)}: ${listed(found)}. Choose one, or rename the others.`,
    });
  }

  for (const parameter of parameters) {
    const choice = chosen.get(parameter.name);
    if (choice === undefined) continue;
    open.delete(parameter);
    const found = headers.includes(choice) ? [choice] : like(choice);
    settle(parameter, found);
    if (choice === '' || found.length > 0) continue;
    problems.push({
      parameter: parameter.name,
      message: `There is no column ${quote(choice)} to feed ${parameterInWords(parameter)}. The columns are ${listed(headers)}.`,
    });
  }
  for (const parameter of open) settle(parameter, free(parameter.name));
  const labels = [...open].map(({ label }) => headerKey(label));
  for (const parameter of open) {
    const isOwnLabel = labels.filter((label) => label === headerKey(parameter.label)).length === 1;
    if (isOwnLabel) settle(parameter, free(parameter.label));
  }
  for (const parameter of open) settle(parameter, (parameter.formerNames ?? []).flatMap(free));
  return { columns: Object.fromEntries(columns), problems };
}
