import { ProblemError } from '@watch-and-learn/contracts';

export function storeAway(cause?: unknown): ProblemError {
  return new ProblemError('unavailable', 'The database is out of reach. Try again soon.', { cause });
}

export function storeFull(cause: unknown): ProblemError {
  const detail = 'The disk that holds the data is full, so this was not saved. Make room on it, then try again.';
  return new ProblemError('storage_full', detail, { cause });
}

/** The store or the bus is away, or the disk is full: the work is sound, and can go on later. */
export function isPassingFault(error: unknown): boolean {
  return error instanceof ProblemError && (error.code === 'unavailable' || error.code === 'storage_full');
}

/** The same object, with each call of one of its asynchronous methods made through `guard`. */
export function guarded<Target extends object>(
  target: Target,
  guard: (call: () => Promise<unknown>) => Promise<unknown>,
): Target {
  return new Proxy(target, {
    get(_, name): unknown {
      const member: unknown = Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => guard(() => member.apply(target, args) as Promise<unknown>);
    },
  });
}
