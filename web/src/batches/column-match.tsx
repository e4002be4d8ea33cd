import type { BatchPreview, Parameter } from '@watch-and-learn/contracts';
import { type ReactNode, useId, useState } from 'react';
import { ArgumentField } from '../routines/argument-field.tsx';
import { argumentOf } from '../routines/arguments.ts';
import type { Feeds } from './new/draft.ts';

interface ColumnMatchProps {
  parameters: Parameter[];
  /** Its `columns` are shown where `value` has no choice. */
  table: Pick<BatchPreview, 'headers' | 'columns' | 'rows'>;
  value: Feeds;
  onChange: (value: Feeds) => void;
}

const columnPrefix = 'column:';
const samplesShown = 3;

function withoutColumn({ secret, required, example }: Parameter): string {
  if (secret) return 'Your saved secret';
  return required ? 'Choose a column…' : `As taught: ${example || 'empty'}`;
}

/** A date is spelt out, so that a day taken for a month is seen at once. */
function sampleOf({ kind }: Parameter, text: string): string {
  if (kind !== 'date' || !/^\d{4}-\d\d-\d\d$/.test(text) || Number.isNaN(Date.parse(text))) return text;
  return new Date(text).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
}

/** Which column feeds each parameter, with its first values in view. */
export function ColumnMatch({ parameters, ...rest }: ColumnMatchProps): ReactNode {
  return (
    <ul aria-label="Columns" className="divide-y rounded-xl border">
      {parameters.map((parameter) => (
        <Feed key={parameter.name} parameter={parameter} {...rest} />
      ))}
    </ul>
  );
}

function Feed(props: Omit<ColumnMatchProps, 'parameters'> & { parameter: Parameter }): ReactNode {
  const { parameter, table, value, onChange } = props;
  const { name, label, secret, required } = parameter;
  const id = useId();
  const fixed = new Map(Object.entries(value.arguments)).get(name);
  const [text, setText] = useState([fixed ?? []].flat().join('\n'));
  const header = new Map(Object.entries({ ...table.columns, ...value.columns })).get(name) ?? '';
  const column = table.headers.indexOf(header);
  const choice = fixed !== undefined ? 'fixed' : column < 0 ? '' : columnPrefix + header;

  function feed(chosen: string, fixedText?: string): void {
    const others = Object.entries(value.arguments).filter(([each]) => each !== name);
    const own = fixedText === undefined ? [] : [[name, argumentOf(parameter, fixedText)] as const];
    onChange({ columns: { ...value.columns, [name]: chosen }, arguments: Object.fromEntries([...others, ...own]) });
  }

  return (
    <li className="grid items-center gap-x-4 gap-y-2 px-3 py-2.5 md:grid-cols-[10rem_15rem_minmax(0,1fr)]">
      <label htmlFor={id} className="font-medium wrap-anywhere">
        <span className="sr-only">Column for </span>
        {label}
      </label>
      <select
        id={id}
        className="field min-w-0 truncate"
        value={choice}
        onChange={({ target }) =>
          target.value === 'fixed' ? feed('', text) : feed(target.value.slice(columnPrefix.length))
        }
      >
        <option value="">{withoutColumn(parameter)}</option>
        <optgroup label="Columns">
          {table.headers.map((each) => (
            <option key={each} value={columnPrefix + each}>
              {each}
            </option>
          ))}
        </optgroup>
        {!secret && <option value="fixed">The same in every row…</option>}
      </select>
      {choice === 'fixed' ? (
        <ArgumentField
          parameter={{ ...parameter, label: `${label} in every row`, required: true }}
          value={text}
          onChange={(typed) => {
            setText(typed);
            feed('', typed);
          }}
        />
      ) : (
        <p className="flex min-w-0 items-center gap-1.5 text-[13px] text-muted">
          {column < 0 && !secret && (
            <span className={required ? 'text-bad' : 'text-warn'}>
              {required ? 'Needs a column or a value' : 'No column: every row gets the taught value'}
            </span>
          )}
          {column >= 0 &&
            table.rows.slice(0, samplesShown).map((row, index) => {
              const read = table.columns[name] === header && !secret ? row.arguments[name] : undefined;
              const sample = sampleOf(parameter, read ?? row.cells[column] ?? '');
              return (
                <span key={index} title={sample} className="max-w-48 truncate rounded-md bg-sunken px-1.5 py-0.5">
                  {sample ? <span className="text-ink">{sample}</span> : <i>empty</i>}
                </span>
              );
            })}
        </p>
      )}
    </li>
  );
}
