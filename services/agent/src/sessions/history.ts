import type { EventBody, SessionEvent, Step } from '@watch-and-learn/contracts';
import type { HistoryEntry } from '../runs/context.ts';

export const historyEventTypes: EventBody['type'][] = [
  'message',
  'run.step',
  'client.step',
  'person.step',
  'recording.step',
  'step.withdrawn',
];

interface Happening extends HistoryEntry {
  /** Of the event that first told of it. */
  seq: number;
  handStep?: Step;
}

/** Each message and step once, where it first appeared and as it last stood. */
function happenings(events: SessionEvent[]): Happening[] {
  const byId = new Map<string, Happening>();
  const note = (id: string, happening: Happening): void => {
    byId.set(id, { ...happening, seq: byId.get(id)?.seq ?? happening.seq });
  };
  for (const event of events) {
    const { seq } = event;
    if (event.type === 'message') {
      note(String(seq), { seq, role: event.role, text: event.text });
    } else if (event.type === 'run.step' || event.type === 'client.step') {
      const { id, summary, status } = event.step;
      note(id, { seq, role: 'step', text: status === 'done' ? summary : `${summary} (${status})` });
    } else if (event.type === 'person.step' || (event.type === 'recording.step' && event.by === 'person')) {
      note(event.step.id, { seq, role: 'hand', text: event.step.summary, handStep: event.step });
    } else if (event.type === 'step.withdrawn') {
      byId.delete(event.stepId);
    }
  }
  return [...byId.values()];
}

export function historyUpTo(events: SessionEvent[], lastSeq: number): HistoryEntry[] {
  return happenings(events)
    .filter(({ seq }) => seq <= lastSeq)
    .map(({ role, text }) => ({ role, text }));
}

export function handStepsAfter(events: SessionEvent[], lastSeq: number): Step[] {
  return happenings(events).flatMap(({ seq, handStep }) => (handStep && seq > lastSeq ? [handStep] : []));
}
