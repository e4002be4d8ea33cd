import type { Parameter, Routine } from '@watch-and-learn/contracts';
import { plainLine } from '../plain-text.ts';
import { table } from '../terminal/layout.ts';

export function listRoutines(routines: Routine[]): string {
  const rows = routines.map(({ id, description, parameters }) => [
    id,
    description,
    parameters.map(({ name }) => name).join(', '),
  ]);
  return table([['ID', 'DESCRIPTION', 'PARAMETERS'], ...rows]);
}

function parameterRow({ name, label, kind, secret, required, example }: Parameter): string[] {
  if (secret) return [name, 'secret', 'saved or asked for', label];
  const taught = example === undefined ? '' : `, taught as ${JSON.stringify(example)}`;
  return [name, kind ?? 'text', required ? 'required' : 'optional', label + taught];
}

function section(heading: string, rows: string[][]): string[] {
  return rows.length > 0 ? [`\n${heading}\n${table(rows, '  ')}`] : [];
}

export function describeRoutine(routine: Routine): string {
  const { id, version, description, tags, ownerEmail, parameters, outputs = [], steps } = routine;
  const facts = [
    id,
    `version ${version}`,
    tags.length > 0 && `tagged ${tags.join(', ')}`,
    ownerEmail && `by ${ownerEmail}`,
  ];
  return [
    plainLine(description),
    plainLine(facts.filter(Boolean).join(' · ')),
    ...section('Parameters', parameters.map(parameterRow)),
    ...section(
      'Outputs',
      outputs.map(({ name, kind, columns = [] }) => [name, kind, columns.join(', ')]),
    ),
    ...section(
      'Steps',
      steps.map(({ summary }, index) => [`${index + 1}.`, summary]),
    ),
  ].join('\n');
}

export function givesFiles({ outputs = [] }: Routine): boolean {
  return outputs.some(({ kind }) => kind === 'file');
}
