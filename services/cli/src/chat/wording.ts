import { styleText } from 'node:util';
import type { Run, RunStep, Session, WaitingFor } from '@watch-and-learn/contracts';
import { plainLine, plainText } from '../plain-text.ts';

const marks: Partial<Record<string, string>> = {
  running: styleText('dim', '…'),
  done: styleText('green', '✓'),
  failed: styleText('red', '✗'),
};

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function describeStep(step: RunStep): string {
  const mark = marks[step.status];
  const remark = step.error?.message ?? (mark ? undefined : step.status);
  return `  ${mark ?? '-'} ${plainLine(remark ? `${step.summary} (${remark})` : step.summary)}`;
}

/** The reply, then how the run went and what it cost. */
export function describeOutcome(run: Run): string {
  const lines = [
    run.message || (run.error?.message ?? ''),
    ...Object.entries(run.outputs).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`),
    ...(run.suggestions ?? []).map(({ description }) => `  Similar routine: ${plainLine(description)}`),
  ];
  const cost = run.usage.modelCalls === 0 ? 'no model call' : counted(run.usage.modelCalls, 'model call');
  const summary = styleText(run.status === 'failed' ? 'red' : 'dim', plainLine(`[${run.status}, ${run.via}, ${cost}]`));
  return `${plainText(lines.join('\n'))}\n${summary}`.trimStart();
}

export function describeWait(waitingFor: WaitingFor): string {
  const hint =
    waitingFor.reason === 'value'
      ? `Type it${waitingFor.secret ? '; it stays hidden' : ''}.`
      : 'Press Enter to go on, or type an answer.';
  return `${plainText(waitingFor.message)}\n${styleText('dim', `[waiting] ${hint}`)}`;
}

export function describeEnd(session: Session): string {
  return `The session has ${session.status}. ${session.detail ?? session.reason ?? ''}`.trimEnd();
}
