import { isFileRef } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { FileLink } from '../files/file-link.tsx';
import { count } from '../ui/format.ts';

type Row = Record<string, unknown>;

function isRow(item: unknown): item is Row {
  return typeof item === 'object' && item !== null;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Such as “3 rows”. A single value has none. */
export function sizeOf(value: unknown, length?: number): string | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  if (value.every(isFileRef)) return count(value.length, 'file');
  return count(length ?? value.length, value.every(isRow) ? 'row' : 'item');
}

/** One output, as a value, a list, a table or files. What is long scrolls. */
export function OutputView({ name, value }: { name: string; value: unknown }): ReactNode {
  const items: unknown[] = [value].flat();
  if (items.length > 0 && items.every(isFileRef)) {
    return (
      <div className="flex flex-wrap gap-1.5">
        {items.map((file) => (
          <FileLink key={file.id} file={file} />
        ))}
      </div>
    );
  }
  if (!Array.isArray(value)) {
    return (
      <p className="max-h-32 overflow-y-auto text-sm font-medium wrap-anywhere whitespace-pre-line">{textOf(value)}</p>
    );
  }
  if (value.length === 0) return <p className="text-xs text-muted italic">Empty</p>;
  const columns = value.every(isRow) ? Object.keys(value[0] ?? {}) : undefined;
  return (
    <div
      role="region"
      aria-label={name}
      tabIndex={0}
      className="max-h-48 overflow-auto rounded-md border bg-surface text-xs"
    >
      {columns ? (
        <table className="w-full text-left">
          <thead className="sticky top-0 bg-sunken">
            <tr>
              {columns.map((column) => (
                <th key={column} scope="col" className="px-2 py-1.5 font-medium whitespace-nowrap">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(value as Row[]).map((row, index) => (
              <tr key={index} className="border-t align-top">
                {columns.map((column) => (
                  <td key={column} className="px-2 py-1.5 whitespace-pre-line">
                    {textOf(row[column] ?? '')}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <ul className="divide-y">
          {value.map((item, index) => (
            <li key={index} className="px-2 py-1.5 wrap-anywhere whitespace-pre-line">
              {textOf(item)}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

export function RunOutputs({ outputs }: { outputs: Record<string, unknown> }): ReactNode {
  if (Object.keys(outputs).length === 0) return null;
  return (
    <div role="group" aria-label="Outputs" className="rounded-lg bg-canvas px-3 py-2.5">
      <dl className="space-y-2.5">
        {Object.entries(outputs).map(([name, value]) => (
          <div key={name}>
            <dt className="mb-1 flex justify-between gap-3 text-xs text-muted">
              <span className="truncate font-medium">{name}</span>
              <span className="shrink-0">{sizeOf(value)}</span>
            </dt>
            <dd>
              <OutputView name={name} value={value} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
