import type { Session } from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import { Eye, Maximize2, Minimize2, MousePointer2 } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useRef, useState } from 'react';
import { RunButtons } from '../chat/run-buttons.tsx';
import type { OpenRecording, RunState } from '../session/history.ts';
import { OutputPicker } from '../teach/output-picker.tsx';
import { TeachButtons } from '../teach/teach-buttons.tsx';
import { IconButton } from '../ui/button.tsx';
import { ControlBar } from './control-bar.tsx';
import { LiveScreen } from './live-screen.tsx';
import { NoScreen } from './no-screen.tsx';
import type { Tab, View } from './use-view.ts';

interface BrowserPaneProps {
  session: Session;
  run: RunState | undefined;
  recording: OpenRecording | undefined;
  view: View;
  filling: boolean;
  onFill: (filling: boolean) => void;
}

const tab = clsx(
  'flex h-7 items-center gap-1.5 rounded-md px-2.5 text-[13px] font-medium text-muted transition-colors',
  'disabled:opacity-45 aria-selected:bg-raised aria-selected:text-ink aria-selected:shadow-xs',
);

export function BrowserPane({ session, run, recording, view, filling, onFill }: BrowserPaneProps): ReactNode {
  const controlTabRef = useRef<HTMLButtonElement>(null);
  const ready = session.status === 'ready';
  const [markingIn, setMarkingIn] = useState<string>();
  const marking = recording !== undefined && markingIn === recording.id;
  const shown = ready ? view.tab : 'observe';

  return (
    <Tabs.Root
      asChild
      value={shown}
      // Passing over Control with the arrow keys must not pause a run.
      activationMode="manual"
      onValueChange={(value) => view.show(value as Tab)}
    >
      <section
        aria-label="Browser"
        className={clsx(
          'flex min-w-0 flex-col gap-3 p-3 lg:p-4',
          filling ? 'fixed inset-0 z-30 bg-canvas' : 'max-lg:h-[min(50%,62.5vw+7rem)] max-lg:shrink-0 lg:flex-1',
        )}
      >
        <div className="flex items-center gap-2">
          <Tabs.List aria-label="View" className="mr-auto flex gap-0.5 rounded-lg border bg-sunken p-px">
            <Tabs.Trigger value="observe" disabled={!ready} className={tab}>
              <Eye className="max-sm:hidden" />
              Observe
            </Tabs.Trigger>
            <Tabs.Trigger value="control" disabled={!ready} className={tab} ref={controlTabRef}>
              <MousePointer2 className="max-sm:hidden" />
              Control
            </Tabs.Trigger>
          </Tabs.List>
          <TeachButtons
            sessionId={session.id}
            ready={ready}
            recording={recording}
            onStarted={() => view.show('control')}
            marking={marking}
            onMarking={(on) => setMarkingIn(on ? recording?.id : undefined)}
          />
          <IconButton
            icon={filling ? Minimize2 : Maximize2}
            label={filling ? 'Show the chat' : 'Fill the window'}
            onClick={() => onFill(!filling)}
          />
        </div>
        <Tabs.Content value={shown} tabIndex={-1} className="min-h-0 flex-1 outline-none [container-type:size]">
          <div
            className={clsx(
              'card mx-auto w-[min(100cqw,(100cqh-2.875rem)*1.6)] overflow-hidden shadow-md',
              '-outline-offset-1 outline-accent-ink has-[textarea:focus]:outline-2',
              ready && recording && 'border-danger outline-danger!',
              !ready && 'flex min-h-[min(100cqh,62.5cqw+2.875rem)] max-lg:h-full max-lg:w-full max-lg:overflow-y-auto',
            )}
          >
            {ready ? (
              <>
                <ControlBar session={session} run={run} view={view}>
                  {filling && run && <RunButtons run={run} />}
                </ControlBar>
                <div className="relative aspect-8/5 bg-sunken">
                  <LiveScreen sessionId={session.id} view={view} onLeave={() => controlTabRef.current?.focus()} />
                  {marking && <OutputPicker sessionId={session.id} onClose={() => setMarkingIn(undefined)} />}
                </div>
              </>
            ) : (
              <NoScreen session={session} />
            )}
          </div>
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
