import { Play, CircleStop } from 'lucide-react';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import type { RunState } from '../session/history.ts';
import { Button } from '../ui/button.tsx';

export function RunButtons({ run }: { run: RunState }): ReactNode {
  const stop = useAction(() => request('POST', path`/runs/${run.id}/stop`));
  const resume = useAction(() => request('POST', path`/runs/${run.id}/resume`, {}));
  return (
    <>
      {run.status === 'waiting' && run.waitingFor?.reason !== 'confirmation' && (
        <Button variant="primary" size="small" icon={Play} pending={resume.pending} onClick={() => resume.start()}>
          Resume
        </Button>
      )}
      <Button size="small" icon={CircleStop} pending={stop.pending} onClick={() => stop.start()}>
        Stop
      </Button>
    </>
  );
}
