import type { Action, Command, CommandTask } from '@watch-and-learn/contracts';
import { isSameAction } from '../routines/replay/hand-steps.ts';
import { chooseAction, isAimed, targetsFor } from './actions.ts';

/** Whether something that the person did by hand carries out the command. */
export function fulfils(action: Action, command: Command, candidates?: CommandTask['candidates']): boolean {
  if (!isAimed(command)) return isSameAction(command, action);
  if (!('target' in action) || !action.target) return false;
  const editable = action.type === 'type';
  const element = {
    handle: '',
    target: action.target,
    editable,
    disabled: false,
    focused: editable,
    secret: editable && action.secret !== undefined,
    landmarks: [],
  };
  if (
    targetsFor(command, [element]).length === 0 &&
    !candidates?.some(({ target }) => target.path === element.target.path)
  )
    return false;
  const planned = chooseAction(command, element).action;
  // Once asked, the person's own text or choice stands.
  return candidates ? planned.type === action.type || action.type === 'check' : isSameAction(planned, action);
}

/** Whether the person has carried out a later command that must not happen twice. */
export function isOvertaken({ commands, position, handActions }: CommandTask): boolean {
  const later = commands.slice(position + 1);
  return handActions.some((action) => leadsOn(action) && later.some((command) => fulfils(action, command)));
}

/** Filling a form or looking around can be done in any order, and again. */
export function leadsOn(action: Action): boolean {
  if (action.type === 'press') return !action.key.endsWith('Tab');
  if (action.type === 'click') return action.target.role !== 'textbox';
  return !['type', 'select', 'check', 'hover', 'scroll'].includes(action.type);
}
