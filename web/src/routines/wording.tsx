import type { Lesson, Template } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';

export function isInWording(lesson: Lesson, name: string): boolean {
  return (lesson.wordings[0] ?? []).some((part) => typeof part !== 'string' && part.parameter === name);
}

/** The description or another wording, with the parts that a message may change picked out. */
export function Wording({ lesson, wording }: { lesson: Lesson; wording?: Template }): ReactNode {
  return (wording ?? lesson.wordings[0] ?? [lesson.description]).map((part, index) => {
    if (typeof part === 'string') return part;
    const parameter = lesson.parameters.find(({ name }) => name === part.parameter);
    const label = parameter?.label ?? part.parameter;
    return (
      <span
        key={index}
        title={label}
        className="rounded-[0.3em] bg-accent-soft box-decoration-clone px-[0.3em] py-[0.05em] text-accent-ink"
      >
        {parameter?.example ?? label}
      </span>
    );
  });
}
