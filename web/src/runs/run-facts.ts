import type { Run } from '@watch-and-learn/contracts';
import { count } from '../ui/format.ts';

const ways: Record<string, string> = { routine: 'Routine', command: 'Command', agent: 'Agent' };

export function wayOf({ via }: Pick<Run, 'via'>): string {
  return ways[via] ?? via;
}

export function originOf(run: Run): string {
  if (run.batchId) return 'In a batch';
  return run.scheduleId ? 'On a schedule' : wayOf(run);
}

export function costOf({ usage }: Pick<Run, 'usage'>): string {
  if (usage.modelCalls === 0) return 'No model calls';
  return `${count(usage.modelCalls, 'model call')} · ${count(usage.inputTokens + usage.outputTokens, 'token')}`;
}
