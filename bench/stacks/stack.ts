import type { Process } from '../processes.ts';

/** A browser with its stream and its tools, and whatever serves them. */
export interface Stack extends AsyncDisposable {
  /** Gets a browser, and returns once it has opened this address. */
  openSession(url: string): Promise<void>;
  navigate(url: string): Promise<void>;
  /** Hands each JPEG of the stream to a viewer. */
  watch(onFrame: (jpeg: Buffer) => void): Promise<void>;
  /** Closes every viewer. */
  stopWatching(): void;
  /** The JPEG of that many milliseconds ago, up to 2,000. */
  frame(ago: number): Promise<Buffer>;
  /** The processes that turn the screen into frames, and keep them. */
  captureProcesses(): Process[];
  /** The processes that exist for this session alone. */
  sessionProcesses: () => Process[];
  /** The processes that serve it among others. */
  sharedProcesses: () => Process[];
}
