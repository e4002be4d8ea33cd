import type { LiveSession } from '@watch-and-learn/contracts';
import { AppWindow, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { SessionStatusBadge } from '../sessions/session-row.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';

export function LiveSessions(): ReactNode {
  const sessions = useList<LiveSession>('/admin/sessions');
  return (
    <>
      <TabIntro text="You can end anyone’s session, but not watch it." />
      <ListCard list={sessions} empty={<Nothing text="No browser is open." />}>
        {({ id, ownerEmail, status, controller, running, createdAt }) => (
          <ItemRow
            icon={AppWindow}
            title={ownerEmail}
            badges={<SessionStatusBadge status={status} />}
            facts={[
              id,
              `since ${moment(createdAt)}`,
              running && 'in a run',
              controller === 'person' && 'under hand control',
            ]}
          >
            <DeleteButton
              label="End session"
              icon={Power}
              question={`End this session of ${ownerEmail}?`}
              consequence="Its browser closes, a run in it stops, and an unsaved recording is lost."
              onConfirm={() => request('DELETE', path`/admin/sessions/${id}`).then(sessions.reload)}
            />
          </ItemRow>
        )}
      </ListCard>
    </>
  );
}
