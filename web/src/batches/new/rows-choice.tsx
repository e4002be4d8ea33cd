import {
  type BatchSource,
  fileSize,
  limits,
  type Routine,
  type Run,
  type RunArguments,
} from '@watch-and-learn/contracts';
import { FileSpreadsheet, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/use-action.ts';
import { useList } from '../../api/use-list.ts';
import { ArgumentFields } from '../../routines/argument-field.tsx';
import { argumentsOf, type Texts, withoutSecrets } from '../../routines/arguments.ts';
import { DropZone } from '../../ui/drop-zone.tsx';
import { type Option, SelectField } from '../../ui/field.tsx';
import { moment } from '../../ui/format.ts';
import { ErrorNote } from '../../ui/states.tsx';
import { tablesOf } from '../batch-links.tsx';
import type { ChosenFile } from './draft.ts';

export type RowsFrom = { file: ChosenFile } | { source: BatchSource };

interface RowsChoiceProps {
  routines: Routine[];
  /** The run that the person came from, which may be older than those that are listed. */
  run: Run | undefined;
  value: RowsFrom | undefined;
  onChange: (value: RowsFrom | undefined) => void;
}

function keyOf(source: BatchSource): string {
  return JSON.stringify(['runId' in source ? source.runId : source.routineId, source.output]);
}

export function RowsChoice({ routines, run, value, onChange }: RowsChoiceProps): ReactNode {
  const file = value && 'file' in value ? value.file : undefined;
  const source = value && 'source' in value ? value.source : undefined;
  const recent = useList<Run>('/runs', { limit: '20' }).items ?? [];
  const runs = [...(run ? [run] : []), ...recent.filter(({ id, batchId }) => id !== run?.id && !batchId)];
  const tables: [BatchSource, string][] = [
    ...routines.flatMap(({ id: routineId, description, outputs = [] }) =>
      outputs
        .filter(({ kind }) => kind === 'table' || kind === 'list')
        .map(({ name }): [BatchSource, string] => [
          { routineId, output: name },
          `“${name}”, fetched afresh by: ${description}`,
        ]),
    ),
    ...runs.flatMap((each) =>
      tablesOf(each).map((output): [BatchSource, string] => [
        { runId: each.id, output },
        `“${output}”, as of ${moment(each.createdAt)}: ${each.text}`,
      ]),
    ),
  ];

  const take = useAction(async ([given, ...others]: File[]) => {
    if (!given) return;
    if (others.length > 0) throw new Error('A batch takes one file. Drop them one at a time.');
    if (given.size > limits.sheetBytes)
      throw new Error(`A batch’s file may have up to ${fileSize(limits.sheetBytes)}.`);
    const bytes = new Blob([await given.arrayBuffer()], { type: 'application/octet-stream' });
    onChange({ file: { key: String(Date.now()), name: given.name, bytes } });
  }, 'inline');

  const toRunFirst = source && 'routineId' in source ? source : undefined;
  const sourceRoutine = routines.find(({ id }) => id === toRunFirst?.routineId);
  return (
    <>
      <DropZone
        label="CSV or Excel file"
        accept=".csv,.tsv,.txt,.xlsx,.xlsm,.xls"
        icon={file ? FileSpreadsheet : Upload}
        title={file?.name ?? 'Drop a CSV or Excel file here, or choose one'}
        hint={file ? 'Drop or choose another to replace it.' : 'One row for each run, under a line of headers.'}
        pending={take.pending}
        onFiles={take.start}
      />
      <ErrorNote message={take.error?.message} />
      {tables.length > 0 && (
        <SelectField
          label="Or use a table that a routine returns"
          value={source ? keyOf(source) : ''}
          options={[['', 'No table'], ...tables.map(([each, label]): Option => [keyOf(each), label])]}
          onChange={(key) => {
            const [chosen] = tables.find(([each]) => keyOf(each) === key) ?? [];
            onChange(chosen && { source: chosen });
          }}
        />
      )}
      {toRunFirst && sourceRoutine && (
        <SourceValues
          key={keyOf(toRunFirst)}
          routine={sourceRoutine}
          onChange={(values) => onChange({ source: { ...toRunFirst, arguments: values } })}
        />
      )}
    </>
  );
}

function SourceValues(props: { routine: Routine; onChange: (values: RunArguments) => void }): ReactNode {
  const [texts, setTexts] = useState<Texts>(new Map());
  const parameters = withoutSecrets(props.routine.parameters);

  function change(next: Texts): void {
    setTexts(next);
    props.onChange(argumentsOf(parameters, next));
  }

  return <ArgumentFields parameters={parameters} texts={texts} onChange={change} />;
}
