import type { Bounds } from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import { Globe, ImageOff, Keyboard, type LucideIcon, MousePointerClick, ShieldCheck, Sparkles } from 'lucide-react';
import { type CSSProperties, type ReactNode, useState } from 'react';
import { apiPrefix, path } from '../api/client.ts';
import { screenSize } from '../screen/screen-size.ts';
import { boundsOf, type StepView } from './step-view.ts';

const standIns: Record<string, LucideIcon> = {
  navigate: Globe,
  history: Globe,
  tab: Globe,
  type: Keyboard,
  press: Keyboard,
  expect: ShieldCheck,
};
const closeUpZoom = 2.2;

function percent(share: number): string {
  return `${share * 100}%`;
}

function markStyle({ x, y, width, height }: Bounds): CSSProperties {
  return {
    left: percent(x / screenSize.width),
    top: percent(y / screenSize.height),
    width: percent(width / screenSize.width),
    height: percent(height / screenSize.height),
  };
}

/** Enlarges the picture and moves the target as near the middle as the picture's edges allow. */
function closeUpStyle({ x, y, width, height }: Bounds): CSSProperties {
  const offset = (centre: number): string =>
    percent(Math.min(0, Math.max(1 - closeUpZoom, 0.5 - centre * closeUpZoom)));
  return {
    width: percent(closeUpZoom),
    height: percent(closeUpZoom),
    left: offset((x + width / 2) / screenSize.width),
    top: offset((y + height / 2) / screenSize.height),
  };
}

/** The screen just before the step, with its target marked. */
export function StepPicture({
  step,
  thumbnail,
  alt = 'The screen just before this step',
  className,
}: {
  step: StepView;
  thumbnail?: boolean;
  alt?: string;
  className?: string;
}): ReactNode {
  const [missingId, setMissingId] = useState<string>();
  const { frameId, action } = step;
  const bounds = boundsOf(step);
  const StandIn = action ? (standIns[action.type] ?? MousePointerClick) : Sparkles;

  return (
    <span
      className={clsx(
        'relative grid aspect-8/5 shrink-0 place-items-center overflow-hidden rounded-md border bg-sunken text-muted',
        className,
      )}
    >
      {frameId && frameId !== missingId ? (
        <span className="absolute inset-0" style={thumbnail && bounds ? closeUpStyle(bounds) : undefined}>
          <img
            src={apiPrefix + path`/frames/${frameId}`}
            alt={thumbnail ? '' : alt}
            loading="lazy"
            className="size-full"
            onError={() => setMissingId(frameId)}
          />
          {bounds && (
            <span
              data-testid="target-mark"
              style={markStyle(bounds)}
              className={clsx(
                'absolute rounded-xs bg-accent/12 outline-accent',
                thumbnail ? 'outline-[1.5px]' : 'outline-3 outline-offset-2',
              )}
            />
          )}
        </span>
      ) : thumbnail ? (
        <StandIn />
      ) : (
        <span className="flex items-center gap-2">
          <ImageOff />
          This step has no picture.
        </span>
      )}
    </span>
  );
}
