import type { Batch, ResultsQuery } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { apiPrefix, path } from '../../api/client.ts';
import { type DownloadChoice, DownloadMenu } from '../../ui/menu.tsx';

export function ResultsMenu({ batch }: { batch: Batch }): ReactNode {
  // Where decimals have a comma, Excel puts a file with commas in one column.
  const separator = (0.5).toLocaleString().includes(',') ? 'semicolon' : 'comma';
  const choice = (label: string, query: Partial<ResultsQuery>): DownloadChoice => ({
    label,
    href: `${apiPrefix}${path`/batches/${batch.id}/results`}?${new URLSearchParams(query)}`,
  });
  const choices = [
    choice('Excel', { format: 'xlsx' }),
    choice('CSV', { format: 'csv', separator }),
    choice('Zip, with the files', { format: 'zip', separator }),
  ];
  if (batch.counts.failed > 0) choices.push(choice('Failed rows only (Excel)', { format: 'xlsx', status: 'failed' }));
  return <DownloadMenu label="Download results" choices={choices} />;
}
