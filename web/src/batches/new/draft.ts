import type { BatchPreview, BatchSource, ColumnChoices } from '@watch-and-learn/contracts';
import useSWR, { type SWRResponse } from 'swr';
import { path, request } from '../../api/client.ts';
import { useDebounced } from '../../ui/use-debounced.ts';

export interface ChosenFile {
  /** Tells two files of one name apart. */
  key: string;
  name: string;
  /** A copy, so that what runs is what was checked, whatever is saved over the file meanwhile. */
  bytes: Blob;
}

export interface Feeds {
  /** What the person has chosen, where '' is no column. The other parameters take the column that is named for them. */
  columns: ColumnChoices;
  arguments: Record<string, string | string[]>;
}

export interface FileReading {
  sheet?: string;
  headerLine?: string;
  dateOrder?: string;
}

/** The files that were just dropped, by the names in the rows. Last week's may have had the same names. */
export type FileIds = Record<string, string>;

export interface Draft {
  rows: { file: ChosenFile; reading: FileReading; files: FileIds } | { source: BatchSource };
  feeds: Feeds;
}

export const noFeeds: Feeds = { columns: {}, arguments: {} };

/** What a batch and its preview both take. */
export function bodyFor({ rows, feeds }: Draft, options: object = {}): object {
  if ('source' in rows) return { ...options, ...feeds, source: rows.source };
  const form = new FormData();
  for (const [name, value] of Object.entries<unknown>({ ...options, ...feeds, ...rows.reading, files: rows.files })) {
    if (value !== undefined && value !== '') form.set(name, typeof value === 'string' ? value : JSON.stringify(value));
  }
  form.set('file', rows.file.bytes);
  return form;
}

/** While a change is being checked, `data` is still what came before it, and `isCurrent` is false. */
export function usePreview(routineId: string, draft: Draft): SWRResponse<BatchPreview, Error> & { isCurrent: boolean } {
  const key = JSON.stringify(['preview', routineId, draft]);
  const settled = useDebounced(key);
  const preview = useSWR<BatchPreview, Error>(
    settled === key ? key : null,
    () => request<BatchPreview>('POST', path`/routines/${routineId}/batches/preview`, bodyFor(draft)),
    { keepPreviousData: true, revalidateOnFocus: false },
  );
  return { ...preview, isCurrent: settled === key && !preview.isValidating && !preview.error };
}
