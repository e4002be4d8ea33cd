import type { Session } from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import { Bot, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import type { RunState } from '../session/history.ts';
import { Button, Spinner } from '../ui/button.tsx';
import { keyboardHintId } from './control-view.tsx';
import type { View } from './use-view.ts';

interface ControlBarProps {
  session: Session;
  run: RunState | undefined;
  view: View;
  /** Stop and Resume, while the chat is hidden. */
  children: ReactNode;
}

/** Says who has the controls, at one height in every state so that the screen never moves. */
export function ControlBar({ session, run, view, children }: ControlBarProps): ReactNode {
  const giveBack = useAction(async () => {
    await request('DELETE', path`/sessions/${session.id}/control`);
    view.show('observe');
  });
  const controlling = view.tab === 'control';
  const byPerson = session.controller === 'person';
  const taking = controlling && !byPerson;
  const working = run?.status === 'running';
  const paused = run?.waitingFor?.reason === 'control';

  function headline(): string {
    if (taking) return working ? 'Pausing the agent…' : 'Changing hands…';
    return byPerson ? 'You have the controls' : 'The agent has the controls';
  }

  function remark(): string {
    if (taking) return '';
    if (controlling) return 'Shift+Esc moves the keyboard out of the browser';
    if (byPerson) return 'Open Control to use them';
    if (working) return 'Working';
    return run ? 'Waiting for you' : 'Ready for a message';
  }

  return (
    <div
      className={clsx(
        '@container flex h-11 items-center gap-2 border-b pr-1.5 pl-3.5 text-[13px]',
        byPerson ? 'bg-accent-soft text-accent-ink' : 'bg-surface',
      )}
    >
      {taking ? <Spinner /> : byPerson ? <Hand /> : <Bot className="text-muted" />}
      <p role="status" className="truncate font-semibold">
        {headline()}
      </p>
      <p id={keyboardHintId} className="min-w-0 flex-1 truncate text-muted @max-lg:invisible">
        {remark()}
      </p>
      {children}
      {byPerson ? (
        <Button size="small" pending={giveBack.pending} onClick={() => giveBack.start()}>
          {paused && !children ? 'Give back and resume' : 'Give back'}
        </Button>
      ) : (
        <Button size="small" onClick={() => view.show('control')}>
          Take control
        </Button>
      )}
    </div>
  );
}
