'use client';

import type { Session } from '@watch-and-learn/contracts';
import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChatPane } from '../chat/chat-pane.tsx';
import { PageChooser } from '../files/page-chooser.tsx';
import { ReteachingBar } from '../routines/reteaching/bar.tsx';
import { BrowserPane } from '../screen/browser-pane.tsx';
import { useView } from '../screen/use-view.ts';
import { EndSessionButton } from '../sessions/end-session.tsx';
import { SessionStatusBadge, titleOf } from '../sessions/session-row.tsx';
import { ItemPage } from '../shell/item-page.tsx';
import { Badge } from '../ui/badge.tsx';
import { useStored } from '../ui/use-stored.ts';
import { SessionProfile } from './session-profile.tsx';
import { useHistory } from './use-history.ts';

export function SessionPage(): ReactNode {
  return <ItemPage<Session> noun="session">{(fetched) => <Workspace fetched={fetched} />}</ItemPage>;
}

function Workspace({ fetched }: { fetched: Session }): ReactNode {
  const { history, connection } = useHistory(fetched.id);
  const view = useView(fetched.id);
  const [filling, setFilling] = useStored(`filling:${fetched.id}`, false);
  // While an ended session's history replays, it must not look alive again.
  const session = fetched.endedAt ? fetched : (history.session ?? fetched);

  return (
    <>
      <header
        inert={filling}
        className="flex h-14 shrink-0 items-center gap-2.5 border-b bg-surface pr-3 pl-4 max-md:h-11"
      >
        <h1 className="truncate font-semibold">{titleOf(session)}</h1>
        <span role="status" className="mr-auto flex shrink-0">
          {connection === 'reconnecting' ? (
            <Badge tone="warn" icon={WifiOff} label="Reconnecting…" />
          ) : (
            <SessionStatusBadge status={session.status} />
          )}
        </span>
        <SessionProfile session={session} />
        {!session.endedAt && <EndSessionButton session={session} />}
      </header>
      {!filling && <ReteachingBar session={session} history={history} />}
      <div className="flex min-h-0 flex-1 flex-col lg:flex-row">
        <BrowserPane
          session={session}
          run={history.activeRun}
          recording={history.recording}
          view={view}
          filling={filling}
          onFill={setFilling}
        />
        <ChatPane session={session} history={history} covered={filling} />
      </div>
      {session.fileChooser && view.tab === 'control' && session.controller === 'person' && (
        <PageChooser key={session.fileChooser.id} sessionId={session.id} chooser={session.fileChooser} />
      )}
    </>
  );
}
