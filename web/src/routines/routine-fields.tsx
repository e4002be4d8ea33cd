import type { Lesson, Parameter } from '@watch-and-learn/contracts';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge.tsx';
import { Field, submitOnEnter } from '../ui/field.tsx';
import { Loading } from '../ui/states.tsx';
import { TagInput } from './tag-input.tsx';
import { isInWording } from './wording.tsx';

export interface RoutineDraft {
  description: string;
  tags: string[];
  required: string[];
}

interface RoutineFieldsProps {
  draft: RoutineDraft;
  onChange: (draft: RoutineDraft) => void;
  lesson: Lesson | undefined;
  children: ReactNode;
}

export function RoutineFields({ draft, onChange, lesson, children }: RoutineFieldsProps): ReactNode {
  return (
    <div className="space-y-4">
      <Field
        label="Description"
        hint="Name the values that you used. Send the same sentence with other values to run it again."
      >
        {(control) => (
          <textarea
            {...control}
            required
            rows={2}
            style={{ resize: 'none' }}
            placeholder="For example: Add Ada Lovelace from London to the contacts"
            value={draft.description}
            onChange={(event) => onChange({ ...draft, description: event.target.value })}
            onKeyDown={submitOnEnter}
          />
        )}
      </Field>
      <section aria-label="Parameters">
        <h3 className="mb-1.5 font-medium">Parameters</h3>
        <div className="max-h-56 overflow-y-auto rounded-lg border bg-canvas">
          {lesson ? (
            <Parameters
              lesson={lesson}
              required={draft.required}
              onChange={(required) => onChange({ ...draft, required })}
            />
          ) : (
            <Loading label="Looking for values…" />
          )}
        </div>
      </section>
      <TagInput tags={draft.tags} onChange={(tags) => onChange({ ...draft, tags })} />
      {children}
    </div>
  );
}

interface ParametersProps {
  lesson: Lesson;
  required: string[];
  onChange: (required: string[]) => void;
}

function Parameters({ lesson, required, onChange }: ParametersProps): ReactNode {
  if (lesson.parameters.length === 0) {
    return (
      <p className="px-3 py-3 text-[13px] text-muted">No values were typed or chosen, so every run does the same.</p>
    );
  }

  function source({ name, label, secret }: Parameter): ReactNode {
    if (secret) return <Badge icon={Lock} label="Saved secret, or asked for" />;
    if (isInWording(lesson, name)) return <Badge tone="accent" label="From the message" />;
    const isRequired = required.includes(name);
    return (
      <>
        {!isRequired && <span className="text-xs text-muted max-sm:hidden">Reused as taught</span>}
        <label className="flex cursor-pointer items-center gap-1.5 text-xs font-medium">
          <input
            type="checkbox"
            aria-label={`Require ${label}`}
            className="size-3.5 accent-accent"
            checked={isRequired}
            onChange={() => onChange(isRequired ? required.filter((other) => other !== name) : [...required, name])}
          />
          Require
        </label>
      </>
    );
  }

  return (
    <ul className="divide-y">
      {lesson.parameters.map((parameter) => (
        <li key={parameter.name} className="flex h-10 items-center gap-3 px-3 text-[13px]">
          <span title={parameter.label} className="w-1/4 truncate text-muted">
            {parameter.label}
          </span>
          <span title={parameter.example} className="min-w-0 flex-1 truncate font-medium">
            {parameter.secret ? '••••••••' : parameter.example}
          </span>
          {source(parameter)}
        </li>
      ))}
    </ul>
  );
}
