import { ActionFailure } from '../../action-failure.ts';

export function read(): Promise<void> {
  return Promise.reject(new ActionFailure('invalid_action', 'This browser cannot read values off a page.'));
}
