import { Check, CircleDot, ScanText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { usePlace } from '../routines/reteaching/place.ts';
import { SaveRetaughtDialog } from '../routines/reteaching/save-dialog.tsx';
import type { OpenRecording } from '../session/history.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';
import { count } from '../ui/format.ts';
import { useStored } from '../ui/use-stored.ts';
import { RecordingLight } from './recording-card.tsx';
import { SaveDialog } from './save-dialog.tsx';

interface TeachButtonsProps {
  sessionId: string;
  ready: boolean;
  recording: OpenRecording | undefined;
  onStarted: () => void;
  marking: boolean;
  onMarking: (marking: boolean) => void;
}

type RecordingButtonsProps = Pick<TeachButtonsProps, 'sessionId' | 'marking' | 'onMarking'> & {
  recording: OpenRecording;
};

export function TeachButtons({ sessionId, ready, recording, onStarted, ...marks }: TeachButtonsProps): ReactNode {
  const teach = useAction(() => create(path`/sessions/${sessionId}/recording`).then(onStarted));
  if (ready && recording)
    return <RecordingButtons key={recording.id} sessionId={sessionId} recording={recording} {...marks} />;
  return (
    <Button
      variant="primary"
      size="small"
      icon={CircleDot}
      disabled={!ready}
      pending={teach.pending}
      onClick={() => teach.start()}
    >
      Teach
    </Button>
  );
}

function RecordingButtons({ sessionId, recording, marking, onMarking }: RecordingButtonsProps): ReactNode {
  const [saving, setSaving] = useStored(`saving:${recording.id}`, false);
  const [discarding, setDiscarding] = useState(false);
  const place = usePlace();
  const dialog = { sessionId, recording, onClose: (): void => setSaving(false) };

  function open(setOpen: (open: boolean) => void): void {
    onMarking(false);
    setOpen(true);
  }

  return (
    <>
      <span className="mr-1 max-sm:hidden">
        <RecordingLight />
      </span>
      <Button size="small" icon={ScanText} aria-pressed={marking} onClick={() => onMarking(!marking)}>
        <span className="max-xl:sr-only">Mark output</span>
      </Button>
      <Button variant="quiet" size="small" onClick={() => open(setDiscarding)}>
        Discard
      </Button>
      <Button variant="primary" size="small" icon={Check} onClick={() => open(setSaving)}>
        Finish
      </Button>
      {saving && (place ? <SaveRetaughtDialog {...dialog} place={place} /> : <SaveDialog {...dialog} />)}
      {discarding && (
        <ConfirmDialog
          title="Discard this recording?"
          description={`You will lose ${count(recording.steps.length, 'recorded step')}. What you did on the page is not undone.`}
          confirmLabel="Discard recording"
          onConfirm={() => request('DELETE', path`/sessions/${sessionId}/recording`)}
          onClose={() => setDiscarding(false)}
        />
      )}
    </>
  );
}
