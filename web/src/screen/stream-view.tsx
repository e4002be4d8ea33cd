import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { path } from '../api/client.ts';
import { type Connection, keepSocket } from '../api/lasting-socket.ts';
import { screenSize } from './screen-size.ts';

interface StreamViewProps {
  sessionId: string;
  /** While it is not, the last frame stays. */
  active: boolean;
  /** `open` only once a frame of the present socket is on the canvas. */
  onChange: (connection: Connection) => void;
}

export function StreamView({ sessionId, active, onChange: report }: StreamViewProps): ReactNode {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const onChange = useEffectEvent(report);

  useEffect(() => {
    const context = canvasRef.current?.getContext('2d');
    if (!active || !context) return;
    const stop = new AbortController();

    const attach = (socket: WebSocket): void => {
      let newest: Blob | undefined;
      let drawing = false;

      // Frames that arrive during a decode are skipped, all but the last.
      const draw = async (): Promise<void> => {
        drawing = true;
        while (newest) {
          const jpeg = newest;
          newest = undefined;
          const picture = await createImageBitmap(jpeg);
          context.drawImage(picture, 0, 0, screenSize.width, screenSize.height);
          picture.close();
          if (socket.readyState === WebSocket.OPEN) onChange('open');
        }
        drawing = false;
      };

      socket.addEventListener('message', ({ data }: MessageEvent<Blob>) => {
        newest = data;
        if (!drawing) draw().catch(() => socket.close());
      });
    };

    keepSocket(
      {
        route: () => path`/sessions/${sessionId}/stream`,
        attach,
        onChange: (connection) => connection === 'open' || onChange(connection),
      },
      stop.signal,
    );
    return (): void => {
      stop.abort();
      onChange('connecting');
    };
  }, [sessionId, active]);

  return (
    <canvas
      ref={canvasRef}
      role="img"
      aria-label="The browser’s screen"
      {...screenSize}
      className="absolute inset-0 size-full"
    />
  );
}
