import type { ExportQuery, Routine } from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import { Download, FileCode2, FileJson2, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import type { ReactNode } from 'react';
import { apiPrefix, path } from '../api/client.ts';
import { Button } from '../ui/button.tsx';
import { menuItem, menuPanel } from '../ui/menu.ts';

export function ExportMenu({ routine }: { routine: Routine }): ReactNode {
  const item = (format: ExportQuery['format'], Icon: LucideIcon, label: string, text: string): ReactNode => (
    <Menu.Item asChild className={clsx(menuItem, 'h-auto! items-start! py-2')}>
      <a download href={apiPrefix + path`/routines/${routine.id}/export?format=${format}`}>
        <Icon className="mt-0.5 shrink-0 text-muted" />
        <span>
          <span className="block font-medium">{label}</span>
          <span className="block text-[13px] text-muted">{text}</span>
        </span>
      </a>
    </Menu.Item>
  );
  const pictures = routine.steps.some(({ frameId }) => frameId) ? ' and the pictures of your screen' : '';

  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button icon={Download}>Export</Button>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content align="end" sideOffset={4} collisionPadding={10} className={clsx(menuPanel, 'w-80!')}>
          {item(
            'json',
            FileJson2,
            'Routine file',
            `To import elsewhere. It holds the taught values${pictures}, and no secrets.`,
          )}
          {item(
            'playwright',
            FileCode2,
            'Playwright script',
            'Runs on its own with Node, and takes the values as arguments.',
          )}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
