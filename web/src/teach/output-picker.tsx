import type { Bounds, OutputChoice, OutputPreview } from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import { ScanText } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type CSSProperties, type MouseEvent, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { screenSize } from '../screen/screen-size.ts';
import { Spinner } from '../ui/button.tsx';
import { OutputForm, type Point } from './output-form.tsx';

interface Picked {
  /** None for the text that was selected. */
  point: Point | undefined;
  choices: OutputChoice[];
  chosen: OutputChoice;
}

const margin = 4;

function boxOf({ x, y, width, height }: Bounds): CSSProperties {
  const share = (length: number, whole: number): string => `${(100 * Math.max(0, length)) / whole}%`;
  return {
    left: share(x - margin, screenSize.width),
    top: share(y - margin, screenSize.height),
    right: share(screenSize.width - x - width - margin, screenSize.width),
    bottom: share(screenSize.height - y - height - margin, screenSize.height),
  };
}

/** Away from what was picked, and the same for all its choices, so that the form stays under the pointer. */
function formSide({ point, choices }: Picked): 'start' | 'end' {
  return (point?.x ?? choices[0]?.bounds.x ?? 0) < screenSize.width / 2 ? 'end' : 'start';
}

/** Lies over the screen, so that the click which picks an output never reaches the page. */
export function OutputPicker({ sessionId, onClose }: { sessionId: string; onClose: () => void }): ReactNode {
  const [picked, setPicked] = useState<Picked>();
  const [missed, setMissed] = useState(false);
  const pick = useAction(async (point: Point | undefined) => {
    const { choices } = await request<OutputPreview>('POST', path`/sessions/${sessionId}/recording/outputs/preview`, {
      point,
    });
    const [chosen] = choices;
    setPicked(chosen && { point, choices, chosen });
    setMissed(point !== undefined && !chosen);
  });

  const pickSelection = useEffectEvent(() => pick.start(undefined));
  const close = useEffectEvent(onClose);
  useEffect(() => {
    pickSelection();
    const stop = new AbortController();
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && close(), { signal: stop.signal });
    return (): void => stop.abort();
  }, []);

  function onClick({ currentTarget, clientX, clientY }: MouseEvent): void {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const scale = screenSize.width / width;
    pick.start({ x: Math.max(0, (clientX - left) * scale), y: Math.max(0, (clientY - top) * scale) });
  }

  return (
    <div className="absolute inset-0 overflow-hidden">
      <div
        data-testid="output-picker"
        aria-busy={pick.pending}
        className={clsx('absolute inset-0 cursor-crosshair', !picked && 'bg-accent/8')}
        onClick={onClick}
      />
      {picked ? (
        <Popover.Root key={JSON.stringify(picked.point)} open>
          <div
            style={boxOf(picked.chosen.bounds)}
            className="pointer-events-none absolute rounded-sm border-2 border-accent shadow-[0_0_0_100vmax_rgb(0_0_0/0.28)]"
          />
          <Popover.Anchor className={clsx('absolute top-1', formSide(picked) === 'end' ? 'right-3' : 'left-3')} />
          <Popover.Portal>
            <Popover.Content
              aria-label="Mark an output"
              side="bottom"
              align={formSide(picked)}
              sideOffset={8}
              collisionPadding={12}
              className="card z-50 max-h-(--radix-popover-content-available-height) w-88 max-w-[calc(100vw-1.5rem)] overflow-y-auto p-3.5 shadow-xl outline-none"
            >
              <OutputForm
                sessionId={sessionId}
                {...picked}
                onChoose={(chosen) => setPicked({ ...picked, chosen })}
                onClose={onClose}
              />
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      ) : (
        <p
          role="status"
          className="pointer-events-none absolute inset-x-3 bottom-5 mx-auto flex w-fit items-center gap-2 rounded-full bg-neutral-900/90 px-4 py-2 font-medium text-white shadow-lg"
        >
          {pick.pending ? <Spinner /> : <ScanText />}
          {missed ? 'Nothing there can be read. Click some text.' : 'Click a value, a list or a table'}
        </p>
      )}
    </div>
  );
}
