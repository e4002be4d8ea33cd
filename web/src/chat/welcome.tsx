import type { Routine } from '@watch-and-learn/contracts';
import { CircleDot, CornerDownRight, Sparkles, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList } from '../api/use-list.ts';
import { useMe } from '../shell/me.ts';
import { Suggestion } from './suggestion.tsx';

/** Plain commands for the start page's practice form: they need no model and no internet. */
const commands = [
  "Type 'Grace Hopper' into the name field",
  "Type 'Alan Turing' into name, then type 'Wilmslow' into city and click Add contact",
];

export function Welcome({ onSuggest }: { onSuggest: (text: string) => void }): ReactNode {
  const { features } = useMe();
  const routines = useList<Routine>('/routines', { limit: '3' }).items ?? [];

  return (
    <div className="space-y-5">
      <div>
        <h2 className="text-base font-semibold">What should this browser do?</h2>
        <p className="mt-1 text-[13px] leading-relaxed text-muted">
          {features.model
            ? 'Ask in your own words, or about what is on the screen.'
            : 'Plain commands and routines work now. Set GEMINI_API_KEY to ask for anything else.'}
        </p>
      </div>
      {routines.length > 0 && (
        <Group title="Run a routine">
          {routines.map(({ id, description }) => (
            <Suggestion key={id} icon={Workflow} text={description} onChoose={onSuggest} />
          ))}
        </Group>
      )}
      <Group title="Try a message">
        {commands.map((text) => (
          <Suggestion key={text} icon={CornerDownRight} text={text} onChoose={onSuggest} />
        ))}
        {features.model && <Suggestion icon={Sparkles} text="What’s on the screen?" onChoose={onSuggest} />}
      </Group>
      <div className="rounded-xl bg-accent-soft p-3.5 text-[13px] leading-relaxed">
        <h3 className="mb-1 flex items-center gap-2 font-semibold text-accent-ink">
          <CircleDot />
          Or teach it something
        </h3>
        Press <b className="font-semibold">Teach</b>, fill in the practice form, then press{' '}
        <b className="font-semibold">Finish</b> and say what you did.
      </div>
    </div>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={title} className="space-y-1.5">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  );
}
