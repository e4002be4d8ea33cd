import { Check, MousePointer2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge.tsx';

const slot = 'rounded bg-accent-soft px-1 text-accent-ink';
const sketchField = 'rounded-md border px-2 py-1';

const stages = [
  {
    title: 'Do the task once',
    text: 'Press Teach and use the browser as you always do. Each step is recorded.',
    sketch: (
      <div className="card relative w-44 space-y-1.5 p-2.5">
        <p className={sketchField}>Ada Lovelace</p>
        <p className={sketchField}>London</p>
        <p className="w-fit rounded-md bg-accent px-2.5 py-0.5 font-medium text-white">Add contact</p>
        <MousePointer2 className="absolute bottom-0.5 left-22 fill-surface" />
      </div>
    ),
  },
  {
    title: 'Say what you did',
    text: 'One sentence. The values in it become the routine’s parameters.',
    sketch: (
      <p className="card w-52 px-3 py-2.5 leading-6">
        Add <span className={slot}>Ada Lovelace</span> from <span className={slot}>London</span> to the contacts
      </p>
    ),
  },
  {
    title: 'Ask again, with new values',
    text: 'It replays your steps and checks each one, with no model and no key.',
    sketch: (
      <div className="w-52 space-y-2">
        <p className="rounded-xl rounded-br-sm bg-accent px-3 py-2 leading-5 text-white">
          Add <b>Grace Hopper</b> from <b>New York</b> to the contacts
        </p>
        <p className="flex items-center gap-2 text-muted">
          <Badge tone="good" icon={Check} label="Done" />
          No model calls
        </p>
      </div>
    ),
  },
];

export function HowItWorks(): ReactNode {
  return (
    <ol aria-label="How it works" className="grid gap-4 md:grid-cols-3">
      {stages.map(({ title, text, sketch }, index) => (
        <li key={title} className="card overflow-hidden">
          <div
            aria-hidden
            className="grid h-36 place-items-center border-b bg-linear-to-b from-accent-soft/70 to-canvas text-xs select-none"
          >
            {sketch}
          </div>
          <div className="p-4">
            <h2 className="font-semibold">
              <span className="mr-2 text-accent-ink">{index + 1}</span>
              {title}
            </h2>
            <p className="mt-1 text-[13px] leading-relaxed text-muted">{text}</p>
          </div>
        </li>
      ))}
    </ol>
  );
}
