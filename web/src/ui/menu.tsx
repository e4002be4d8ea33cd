import { Download } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button.tsx';

export const menuItem =
  'flex min-h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 outline-none data-highlighted:bg-sunken';

export function MenuPanel(content: ComponentProps<typeof Menu.Content>): ReactNode {
  return (
    <Menu.Portal>
      <Menu.Content
        align="end"
        sideOffset={6}
        collisionPadding={10}
        className="z-50 max-w-80 min-w-56 rounded-xl border bg-surface p-1.5 shadow-lg outline-none"
        {...content}
      />
    </Menu.Portal>
  );
}

export interface DownloadChoice {
  label: string;
  hint?: string;
  href: string;
}

/** One thing to save, in a choice of formats. */
export function DownloadMenu({ label, choices }: { label: string; choices: DownloadChoice[] }): ReactNode {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button icon={Download}>{label}</Button>
      </Menu.Trigger>
      <MenuPanel>
        {choices.map((choice) => (
          <Menu.Item key={choice.href} asChild className={menuItem}>
            <a download href={choice.href}>
              <span className="py-1.5">
                <span className="block">{choice.label}</span>
                {choice.hint && <span className="block text-xs leading-normal text-muted">{choice.hint}</span>}
              </span>
            </a>
          </Menu.Item>
        ))}
      </MenuPanel>
    </Menu.Root>
  );
}
