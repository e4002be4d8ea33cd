import type { Session } from '@watch-and-learn/contracts';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { History } from '../session/history.ts';
import { Button } from '../ui/button.tsx';
import { Loading } from '../ui/states.tsx';
import { useStored } from '../ui/use-stored.ts';
import { Composer } from './composer.tsx';
import { RunBar } from './run-bar.tsx';
import { Timeline } from './timeline.tsx';
import { useFollow } from './use-follow.ts';
import { Welcome } from './welcome.tsx';

export function ChatPane({
  session,
  history,
  covered,
}: {
  session: Session;
  history: History;
  covered: boolean;
}): ReactNode {
  const [draft, setDraft] = useStored(`draft:${session.id}`, '');
  const fieldRef = useRef<HTMLTextAreaElement>(null);
  const over = Boolean(session.endedAt);
  const blank = history.entries.length === 0 && !history.recording;
  const { scrollerRef, contentRef, following, follow } = useFollow(!blank);
  const run = over ? undefined : history.activeRun;

  function suggest(text: string): void {
    setDraft(text);
    fieldRef.current?.focus();
  }

  function content(): ReactNode {
    if (history.seq === 0) return <Loading label="Loading the chat…" />;
    if (!blank)
      return <Timeline sessionId={session.id} history={history} over={over} onSuggest={over ? undefined : suggest} />;
    return over ? (
      <p className="py-10 text-center text-muted">Nothing was said in this session.</p>
    ) : (
      <Welcome onSuggest={suggest} />
    );
  }

  return (
    <section
      aria-label="Chat"
      inert={covered}
      className="flex min-h-0 flex-col bg-surface max-lg:flex-1 max-lg:border-t lg:w-[clamp(21rem,28vw,28rem)] lg:border-l"
    >
      <div className="relative min-h-0 flex-1">
        <div ref={scrollerRef} className="relative h-full overflow-y-auto -outline-offset-2">
          <div ref={contentRef} className="p-4">
            {content()}
          </div>
        </div>
        {!following && !blank && (
          <Button
            size="small"
            icon={ArrowDown}
            className="absolute bottom-2 left-1/2 -translate-x-1/2 shadow-md"
            onClick={follow}
          >
            Latest
          </Button>
        )}
      </div>
      {!over && (
        <div className="space-y-2 p-3 pt-1">
          {run && <RunBar run={run} />}
          {/* A secret typed as a message would be stored. */}
          {!run?.waitingFor?.secret && (
            <Composer
              sessionId={session.id}
              run={run}
              draft={draft}
              onDraft={setDraft}
              onSent={follow}
              fieldRef={fieldRef}
            />
          )}
        </div>
      )}
    </section>
  );
}
