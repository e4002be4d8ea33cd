import type { Session } from '@watch-and-learn/contracts';
import { AppWindow, CircleAlert, CircleDashed, Power, Radio } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { sessionAddress } from '../shell/addresses.ts';
import { type BadgeLook, EnumBadge } from '../ui/badge.tsx';
import { dotted, moment } from '../ui/format.ts';
import { row, rowLink } from '../ui/page.tsx';

const statuses: Record<string, BadgeLook> = {
  starting: { label: 'Starting', tone: 'accent', icon: CircleDashed },
  ready: { label: 'Open', tone: 'good', icon: Radio },
  ended: { label: 'Ended', icon: Power },
  failed: { label: 'Failed', tone: 'bad', icon: CircleAlert },
};

export function SessionStatusBadge({ status }: { status: string }): ReactNode {
  return <EnumBadge value={status} looks={statuses} />;
}

export function titleOf(session: Session): string {
  return session.title ?? 'Untitled session';
}

export function SessionRow({ session, action }: { session: Session; action?: ReactNode }): ReactNode {
  const remark = session.status === 'failed' ? session.detail : session.page?.title;
  return (
    <div className={row}>
      <Link href={sessionAddress(session.id)} className={rowLink}>
        <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-sunken text-muted max-sm:hidden">
          <AppWindow />
        </span>
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">{titleOf(session)}</span>
          <span className="mt-1 block truncate text-xs text-muted">{dotted([moment(session.createdAt), remark])}</span>
        </span>
        <SessionStatusBadge status={session.status} />
      </Link>
      {action && <div className="pr-3">{action}</div>}
    </div>
  );
}
