import type RFB from '@novnc/novnc';
import type { Session } from '@watch-and-learn/contracts';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { get, path } from '../api/client.ts';
import { type Connection, keepSocket } from '../api/lasting-socket.ts';
import { wireKeyboard } from './keyboard-input.ts';
import { RemoteKeyboard } from './remote-keyboard.ts';
import { SharedClipboard } from './shared-clipboard.ts';

export const keyboardHintId = 'keyboard-hint';

interface ControlViewProps {
  sessionId: string;
  /** False after a reload, when it may only carry on with controls that the person still has. */
  mayTakeControls: boolean;
  onChange: (connection: Connection, closeCode?: number) => void;
  onLoadFailure: () => void;
  onLeave: () => void;
}

/** The remote screen over VNC. Showing it takes the controls. */
export function ControlView({ sessionId, mayTakeControls, ...handlers }: ControlViewProps): ReactNode {
  const screenRef = useRef<HTMLDivElement>(null);
  const fieldRef = useRef<HTMLTextAreaElement>(null);
  const onChange = useEffectEvent(handlers.onChange);
  const onLoadFailure = useEffectEvent(handlers.onLoadFailure);
  const onLeave = useEffectEvent(handlers.onLeave);

  useEffect(() => {
    const screen = screenRef.current;
    const field = fieldRef.current;
    if (!screen || !field) return;
    const stop = new AbortController();
    const { signal } = stop;
    let mayTake = mayTakeControls;
    let rfb: RFB | undefined;

    const keyboard = new RemoteKeyboard(
      (keysym, down) => rfb?.sendKey(keysym, null, down),
      /Mac|iPad/.test(navigator.userAgent),
    );
    const clipboard = new SharedClipboard(keyboard, (text) => rfb?.clipboardPasteFrom(text));
    const onCopied = (event: Event): void =>
      void clipboard.receive((event as CustomEvent<{ text: string }>).detail.text);
    wireKeyboard({ keyboard, clipboard, screen, field, onLeave: () => onLeave() }, signal);

    const onConnect = (): void => {
      // Coming back after a drop must not pull the focus out of the chat or a dialog.
      if (mayTake || document.activeElement === document.body) field.focus({ preventScroll: true });
      mayTake = false;
      clipboard.reset();
      onChange('open');
    };

    // noVNC touches `window` as it loads.
    import('@novnc/novnc').then(
      ({ default: Viewer }) =>
        keepSocket(
          {
            route: () => path`/sessions/${sessionId}/vnc`,
            // Reconnecting must not take the controls from a run that got them meanwhile.
            isWanted: async () => mayTake || (await get<Session>(path`/sessions/${sessionId}`)).controller === 'person',
            attach(socket: WebSocket): void {
              rfb = new Viewer(screen, socket);
              rfb.background = 'transparent';
              rfb.focusOnClick = false;
              rfb.qualityLevel = 8;
              rfb.scaleViewport = true;
              rfb.showDotCursor = true;
              rfb.addEventListener('connect', onConnect, { signal });
              rfb.addEventListener('clipboard', onCopied, { signal });
            },
            // An open socket is not usable until the RFB handshake is done.
            onChange: (connection, closeCode) => connection === 'open' || onChange(connection, closeCode),
          },
          signal,
        ),
      () => onLoadFailure(),
    );
    return (): void => stop.abort();
  }, [sessionId, mayTakeControls]);

  return (
    <div className="absolute inset-0">
      <div ref={screenRef} data-testid="control-screen" className="size-full *:overflow-hidden!" />
      <textarea
        ref={fieldRef}
        aria-label="Keyboard of the remote browser"
        aria-describedby={keyboardHintId}
        autoCapitalize="off"
        autoComplete="off"
        autoCorrect="off"
        spellCheck={false}
        rows={1}
        className="field pointer-events-none absolute top-0 left-0 w-48 resize-none py-1 opacity-0 shadow-lg data-composing:opacity-100"
      />
    </div>
  );
}
