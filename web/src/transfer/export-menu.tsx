import type { ExportQuery, Routine } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { apiPrefix, path } from '../api/client.ts';
import { DownloadMenu } from '../ui/menu.tsx';

export function ExportMenu({ routine }: { routine: Routine }): ReactNode {
  const addressOf = (format: ExportQuery['format']): string =>
    apiPrefix + path`/routines/${routine.id}/export?format=${format}`;
  const pictures = routine.steps.some(({ frameId }) => frameId) ? ' and the pictures of your screen' : '';
  return (
    <DownloadMenu
      label="Export"
      choices={[
        {
          label: 'Routine file',
          hint: `To import elsewhere. It holds the taught values${pictures}, and no secrets.`,
          href: addressOf('json'),
        },
        {
          label: 'Playwright script',
          hint: 'Runs on its own with Node, and takes the values as arguments.',
          href: addressOf('playwright'),
        },
      ]}
    />
  );
}
