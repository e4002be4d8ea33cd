import { Check, CircleDashed, CirclePause, CircleStop, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { type BadgeLook, EnumBadge } from '../ui/badge.tsx';

const looks: Record<string, BadgeLook> = {
  queued: { label: 'Queued', icon: CircleDashed },
  running: { label: 'Running', tone: 'accent', icon: CircleDashed },
  waiting: { label: 'Waiting', tone: 'warn', icon: CirclePause },
  succeeded: { label: 'Done', tone: 'good', icon: Check },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  stopped: { label: 'Stopped', icon: CircleStop },
};

export function RunStatusBadge({ status }: { status: string }): ReactNode {
  return <EnumBadge value={status} looks={looks} />;
}
