import { styleText } from 'node:util';
import type { Run, RunStep, WaitingFor } from '@watch-and-learn/contracts';
import { plainLine, plainText } from '../plain-text.ts';
import { counted } from '../terminal/layout.ts';

const marks: Partial<Record<string, string>> = {
  running: styleText('dim', '…'),
  done: styleText('green', '✓'),
  failed: styleText('red', '✗'),
};

export function describeStep(step: RunStep): string {
  const mark = marks[step.status];
  const remark = step.error?.message ?? (mark ? undefined : step.status);
  return `  ${mark ?? '-'} ${plainLine(remark ? `${step.summary} (${remark})` : step.summary)}`;
}

/** How the run went and what it cost. */
export function describeCost(run: Run): string {
  const cost = run.usage.modelCalls === 0 ? 'no model call' : counted(run.usage.modelCalls, 'model call');
  return styleText(run.status === 'failed' ? 'red' : 'dim', plainLine(`[${run.status}, ${run.via}, ${cost}]`));
}

export type SavedFiles = Map<string, string | string[]>;

/** The reply, with each output or the path where it was saved. */
export function describeReply(run: Run, saved?: SavedFiles): string {
  const lines = [
    run.message || (run.error?.message ?? ''),
    ...Object.entries(run.outputs).map(
      ([name, value]) => `  ${name}: ${saved?.get(name)?.toString() ?? JSON.stringify(value)}`,
    ),
    ...(run.suggestions ?? []).map(({ description }) => `  Similar routine: ${plainLine(description)}`),
  ];
  return plainText(lines.join('\n')).trimStart();
}

export function describeWait(waitingFor: WaitingFor): string {
  const hint =
    waitingFor.reason === 'value'
      ? `Type it${waitingFor.secret ? '; it stays hidden' : ''}.`
      : 'Press Enter to go on, or type an answer.';
  return `${plainText(waitingFor.message)}\n${styleText('dim', `[waiting] ${hint}`)}`;
}
