import {
  type EditRoutineRequest,
  type ReteachRequest,
  type Routine,
  type RoutineEdit,
  routineTag,
} from '@watch-and-learn/contracts';
import { mutate } from 'swr';
import { isRefusal, path, request } from '../api/client.ts';

/** Refused if the routine is no longer as `seen`; the page then shows what it has become. */
async function unlessChanged(seen: Routine, method: 'PATCH' | 'POST', under: string, body: object): Promise<Routine> {
  const route = path`/routines/${seen.id}`;
  try {
    return await request<Routine>(method, route + under, body, { 'if-match': routineTag(seen) });
  } catch (error) {
    if (!isRefusal(error, 'changed_meanwhile')) throw error;
    await mutate(route);
    const advice = 'This routine was changed elsewhere meanwhile. Close this to see how, then try again.';
    throw new Error(advice, { cause: error });
  }
}

export function changeRoutine(seen: Routine, change: EditRoutineRequest): Promise<Routine> {
  return unlessChanged(seen, 'PATCH', '', change);
}

export function editRoutine(seen: Routine, edits: RoutineEdit[]): Promise<Routine> {
  return unlessChanged(seen, 'POST', '/edits', { edits });
}

export function saveRetaught(seen: Routine, place: ReteachRequest): Promise<Routine> {
  return unlessChanged(seen, 'POST', '/reteaching/save', place);
}

export function restoreRoutine(seen: Routine, version: number): Promise<Routine> {
  return unlessChanged(seen, 'POST', '/restore', { version });
}
