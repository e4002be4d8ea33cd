import type { Batch } from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import Link from 'next/link';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { apiPrefix, path } from '../../api/client.ts';
import { screenSize } from '../../screen/screen-size.ts';
import { sessionAddress } from '../../shell/addresses.ts';
import { Section } from '../../ui/page.tsx';

const size = { width: screenSize.width / 2, height: screenSize.height / 2 };
/** Many browsers share the pictures that a few would get. */
const picturesPerSecond = 6;
const shortestPauseMs = 700;

export function Browsers({ sessions }: Pick<Batch, 'sessions'>): ReactNode {
  if (sessions.length === 0) return null;
  const pauseMs = Math.max(shortestPauseMs, (1_000 * sessions.length) / picturesPerSecond);
  return (
    <Section title="Browsers">
      <ul className="grid grid-cols-2 gap-3 md:grid-cols-3">
        {sessions.map(({ id, row }, index) => (
          <li key={id}>
            <Thumbnail sessionId={id} name={`Browser ${index + 1}`} row={row} pauseMs={pauseMs} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Thumbnail(props: { sessionId: string; name: string; row?: number; pauseMs: number }): ReactNode {
  const { sessionId, name, row, pauseMs } = props;
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const [isLive, setIsLive] = useState(false);

  useEffect(() => {
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout>;

    async function draw(): Promise<boolean> {
      const response = await fetch(apiPrefix + path`/sessions/${sessionId}/frame`, { signal: stop.signal });
      if (!response.ok) return false;
      const picture = await createImageBitmap(await response.blob());
      canvasRef.current?.getContext('2d')?.drawImage(picture, 0, 0, size.width, size.height);
      picture.close();
      return true;
    }

    async function keepDrawing(): Promise<void> {
      const isDrawn = !document.hidden && (await draw().catch(() => false));
      if (stop.signal.aborted) return;
      setIsLive(isDrawn);
      timer = setTimeout(() => void keepDrawing(), pauseMs);
    }

    void keepDrawing();
    return (): void => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [sessionId, pauseMs]);

  return (
    <Link
      href={sessionAddress(sessionId)}
      data-live={isLive}
      className="card block overflow-hidden hover:border-accent"
    >
      <canvas ref={canvasRef} aria-hidden {...size} className={clsx('w-full bg-sunken', !isLive && 'opacity-30')} />
      <span className="flex justify-between gap-2 border-t px-3 py-2 text-[13px]">
        <span className="font-medium">{name}</span>
        <span className="truncate text-muted">
          {!isLive ? 'Connecting…' : row === undefined ? 'Between rows' : `Row ${row.toLocaleString('en')}`}
        </span>
      </span>
    </Link>
  );
}
