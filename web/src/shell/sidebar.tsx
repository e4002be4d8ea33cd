import { clsx } from 'clsx';
import {
  AppWindow,
  CalendarClock,
  Files,
  History,
  House,
  Plus,
  Rows3,
  Settings,
  ShieldCheck,
  Workflow,
} from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useNewSession } from '../sessions/new-session.tsx';
import { Hint, Spinner } from '../ui/button.tsx';
import { AccountMenu } from './account-menu.tsx';
import { Logo } from './logo.tsx';
import { useMe } from './me.ts';

const everyones = [
  { label: 'Home', icon: House, href: '/', pages: ['/'] },
  { label: 'Sessions', icon: AppWindow, href: '/sessions/', pages: ['/sessions/', '/session/'] },
  { label: 'Routines', icon: Workflow, href: '/routines/', pages: ['/routines/', '/routine/'] },
  { label: 'Batches', icon: Rows3, href: '/batches/', pages: ['/batches/', '/batch/', '/new-batch/'] },
  { label: 'Schedules', icon: CalendarClock, href: '/schedules/', pages: ['/schedules/'] },
  { label: 'History', icon: History, href: '/runs/', pages: ['/runs/', '/run/'] },
  { label: 'Files', icon: Files, href: '/files/', pages: ['/files/'] },
  { label: 'Settings', icon: Settings, href: '/settings/', pages: ['/settings/'] },
];
const administration = { label: 'Administration', icon: ShieldCheck, href: '/admin/', pages: ['/admin/'] };

const item = 'flex h-9 items-center gap-2.5 rounded-lg px-2.5 font-medium transition-colors';

export function Sidebar(): ReactNode {
  const pathname = usePathname();
  const newSession = useNewSession();
  const places = useMe().role === 'admin' ? [...everyones, administration] : everyones;
  // A session needs the width for its browser.
  const slim = pathname === '/session/';
  const words = slim ? 'sr-only' : 'max-lg:sr-only';
  const hinted = (text: string, control: ReactNode): ReactNode =>
    slim ? (
      <Hint text={text} side="right">
        {control}
      </Hint>
    ) : (
      control
    );

  return (
    <nav
      aria-label="Main"
      className={clsx(
        'flex shrink-0 gap-1 bg-surface p-2.5 max-md:items-center max-md:border-b md:flex-col md:border-r',
        !slim && 'lg:w-56',
      )}
    >
      <Link
        href="/"
        className="flex h-9 items-center gap-2.5 rounded-lg px-1 text-[15px] font-semibold tracking-tight max-md:mr-2 md:mb-3"
      >
        <Logo size={28} />
        <span className={words}>Watch and Learn</span>
      </Link>
      {hinted(
        'New session',
        <button
          type="button"
          onClick={() => newSession.start()}
          className={clsx(item, 'text-accent-ink hover:bg-accent-soft')}
        >
          {newSession.pending ? <Spinner /> : <Plus />}
          <span className={words}>New session</span>
        </button>,
      )}
      <ul className="flex flex-1 gap-1 md:flex-col">
        {places.map(({ label, icon: Icon, href, pages }) => (
          <li key={href}>
            {hinted(
              label,
              <Link
                href={href}
                aria-current={pages.includes(pathname) ? 'page' : undefined}
                className={clsx(item, 'text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink')}
              >
                <Icon />
                <span className={words}>{label}</span>
              </Link>,
            )}
          </li>
        ))}
      </ul>
      <AccountMenu nameClassName={words} />
    </nav>
  );
}
