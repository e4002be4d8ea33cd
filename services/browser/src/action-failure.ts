import type { Failure } from '@watch-and-learn/contracts';

/** An action that could not be done, with a message for the person who asked for it. */
export class ActionFailure extends Error {
  readonly code: Failure['code'];

  constructor(code: Failure['code'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
