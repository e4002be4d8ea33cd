import { MousePointer2, WifiOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { Connection } from '../api/lasting-socket.ts';
import { Spinner } from '../ui/button.tsx';
import { ControlView } from './control-view.tsx';
import { StreamView } from './stream-view.tsx';
import type { View } from './use-view.ts';

const pill = 'flex items-center gap-2 rounded-full bg-neutral-900/90 px-4 py-2 font-medium text-white shadow-lg';

export function LiveScreen({
  sessionId,
  view,
  onLeave,
}: {
  sessionId: string;
  view: View;
  onLeave: () => void;
}): ReactNode {
  const [stream, setStream] = useState<Connection>('connecting');
  const controlling = view.tab === 'control';
  const connection = controlling ? view.vnc : stream;

  return (
    <div data-testid="screen" data-connection={connection} className="absolute inset-0">
      <StreamView sessionId={sessionId} active={!controlling || view.vnc !== 'open'} onChange={setStream} />
      {controlling ? (
        <ControlView
          sessionId={sessionId}
          mayTakeControls={view.choseControl}
          onChange={view.onVncChange}
          onLeave={onLeave}
          onLoadFailure={() => {
            toast.error('Control did not load. Reload the page and try again.');
            view.show('observe');
          }}
        />
      ) : (
        // A shortcut for the mouse; the keyboard has the Control tab.
        <div
          className="group absolute inset-0 flex cursor-pointer items-end justify-center pb-5"
          onClick={() => view.show('control')}
        >
          <span aria-hidden className={`${pill} opacity-0 transition-opacity group-hover:opacity-100`}>
            <MousePointer2 />
            Click to take control
          </span>
        </div>
      )}
      {connection !== 'open' && (
        <div className="absolute inset-0 grid place-items-center bg-sunken/70 backdrop-blur-xs backdrop-grayscale">
          <p role="status" className={pill}>
            {connection === 'connecting' ? <Spinner /> : <WifiOff />}
            {connection === 'connecting' ? 'Connecting…' : 'Not live. Reconnecting…'}
          </p>
        </div>
      )}
    </div>
  );
}
