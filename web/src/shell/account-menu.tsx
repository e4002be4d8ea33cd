import { clsx } from 'clsx';
import { BookOpen, Check, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { DropdownMenu as Menu } from 'radix-ui';
import type { ReactNode } from 'react';
import { request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { menuItem, MenuPanel } from '../ui/menu.tsx';
import { useMe } from './me.ts';

const themes = [
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
  { value: 'system', label: 'Same as system', icon: Monitor },
];

export function AccountMenu({ nameClassName }: { nameClassName: string }): ReactNode {
  const { email } = useMe();
  const { theme, setTheme } = useTheme();
  const signOut = useAction(async () => {
    await request('POST', '/sign-out');
    sessionStorage.clear();
    location.assign('/sign-in/');
  });

  return (
    <Menu.Root>
      <Menu.Trigger className="flex h-9 items-center gap-2.5 rounded-lg px-1 text-muted hover:bg-sunken hover:text-ink">
        <span className="sr-only">Account and theme: </span>
        <span
          aria-hidden
          className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent-ink uppercase"
        >
          {email.charAt(0)}
        </span>
        <span className={clsx('truncate text-[13px]', nameClassName)}>{email}</span>
      </Menu.Trigger>
      <MenuPanel align="start">
        <Menu.Label className="truncate px-2 py-1.5 text-xs text-muted">{email}</Menu.Label>
        <Menu.RadioGroup value={theme} onValueChange={setTheme}>
          {themes.map(({ value, label, icon: Icon }) => (
            <Menu.RadioItem key={value} value={value} className={menuItem}>
              <Icon className="text-muted" />
              {label}
              <Menu.ItemIndicator className="ml-auto text-accent-ink">
                <Check />
              </Menu.ItemIndicator>
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
        <Menu.Separator className="my-1.5 border-t" />
        <Menu.Item asChild className={menuItem}>
          <a href="/reference/">
            <BookOpen className="text-muted" />
            API reference
          </a>
        </Menu.Item>
        <Menu.Item className={menuItem} onSelect={() => signOut.start()}>
          <LogOut className="text-muted" />
          Sign out
        </Menu.Item>
      </MenuPanel>
    </Menu.Root>
  );
}
