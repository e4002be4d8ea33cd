import { closeCodes, mayReconnect } from '@watch-and-learn/contracts';
import { apiPrefix, recheckSignIn } from './client.ts';

export type Connection = 'connecting' | 'open' | 'reconnecting' | 'closed';

interface LastingSocketOptions {
  route: () => string;
  /** Gets each new socket before it opens. */
  attach: (socket: WebSocket) => void;
  onChange: (connection: Connection, closeCode?: number) => void;
  /** Asked before each attempt. False ends the connection; a rejection counts as a failed attempt. */
  isWanted?: () => Promise<boolean>;
}

const firstDelayMs = 250;
const longestDelayMs = 5_000;
/** A socket that lived this long was healthy, so its loss starts the backoff afresh. */
const healthyMs = 3_000;

/** Keeps a socket open until `signal` aborts or the service says not to come back. */
export function keepSocket(options: LastingSocketOptions, signal: AbortSignal): void {
  let delayMs = firstDelayMs;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let socket: WebSocket | undefined;

  function retry(): void {
    if (signal.aborted) return;
    options.onChange('reconnecting');
    timer = setTimeout(connect, delayMs * (0.75 + Math.random() / 2));
    delayMs = Math.min(delayMs * 2, longestDelayMs);
  }

  function open(): void {
    let openedAt: number | undefined;
    socket = new WebSocket(location.origin.replace(/^http/, 'ws') + apiPrefix + options.route());
    socket.addEventListener(
      'open',
      () => {
        openedAt = Date.now();
        options.onChange('open');
      },
      { signal },
    );
    socket.addEventListener(
      'close',
      ({ code }) => {
        if (code === closeCodes.signedOut) recheckSignIn();
        if (!mayReconnect(code)) return options.onChange('closed', code);
        // A browser does not tell why a socket was refused.
        if (openedAt === undefined) recheckSignIn();
        else if (Date.now() - openedAt > healthyMs) delayMs = firstDelayMs;
        retry();
      },
      { signal },
    );
    options.attach(socket);
  }

  function connect(): void {
    (options.isWanted?.() ?? Promise.resolve(true)).then((wanted) => {
      if (signal.aborted) return;
      if (wanted) open();
      else options.onChange('closed');
    }, retry);
  }

  signal.addEventListener('abort', () => {
    clearTimeout(timer);
    socket?.close();
  });
  connect();
}
