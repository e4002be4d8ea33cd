import { type FileRef, fileSize } from '@watch-and-learn/contracts';
import { FileDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiPrefix, path } from '../api/client.ts';

export function contentAddress({ id }: FileRef): string {
  return apiPrefix + path`/files/${id}/content`;
}

/** Saves the file to the person's computer. */
export function FileLink({ file }: { file: FileRef }): ReactNode {
  return (
    <a
      href={contentAddress(file)}
      download={file.name}
      className="inline-flex max-w-full min-w-0 items-center gap-1.5 rounded-lg border bg-surface px-2 py-1 text-[13px] text-ink transition-colors hover:bg-sunken"
    >
      <FileDown className="text-muted" />
      <span className="truncate font-medium">{file.name}</span>
      <span className="shrink-0 text-xs text-muted">{fileSize(file.bytes)}</span>
    </a>
  );
}
