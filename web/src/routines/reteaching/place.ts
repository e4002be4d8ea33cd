import type { StepPlace } from '@watch-and-learn/contracts';
import { useSearchParams } from 'next/navigation';
import { path } from '../../api/client.ts';
import { sessionAddress } from '../../shell/addresses.ts';

export type Place = StepPlace & { routineId: string };

/** What a session is for stands in its page's address, so it outlasts a reload. */
export function reteachingAddress(sessionId: string, { routineId, stepId, placement }: Place): string {
  return sessionAddress(sessionId) + path`&routine=${routineId}&${placement}=${stepId}`;
}

export function usePlace(): Place | undefined {
  const query = useSearchParams();
  const placement = query.has('after') ? 'after' : 'instead';
  const [routineId, stepId] = [query.get('routine'), query.get(placement)];
  return routineId && stepId ? { routineId, stepId, placement } : undefined;
}
