import type { Batch, ResultsQuery } from '@watch-and-learn/contracts';
import { Download } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { apiPrefix, path } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { menuItem, menuPanel } from '../../ui/menu.ts';

export function DownloadMenu({ batch }: { batch: Batch }): ReactNode {
  // Where decimals have a comma, Excel puts a file with commas in one column.
  const separator = (0.5).toLocaleString().includes(',') ? 'semicolon' : 'comma';
  const choices: [string, Partial<ResultsQuery>][] = [
    ['Excel', { format: 'xlsx' }],
    ['CSV', { format: 'csv', separator }],
    ['Zip, with the files', { format: 'zip', separator }],
  ];
  if (batch.counts.failed > 0) choices.push(['Failed rows only (Excel)', { format: 'xlsx', status: 'failed' }]);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button icon={Download}>Download results</Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={6} className={menuPanel}>
          {choices.map(([label, query]) => (
            <DropdownMenu.Item key={label} asChild className={menuItem}>
              <a download href={`${apiPrefix}${path`/batches/${batch.id}/results`}?${new URLSearchParams(query)}`}>
                {label}
              </a>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
