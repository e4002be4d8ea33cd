import type { List, TagUse } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import useSWR from 'swr';
import { Button } from '../ui/button.tsx';

/** An empty `tag` stands for all routines. */
export function TagFilter({ tag, onChange }: { tag: string; onChange: (tag: string) => void }): ReactNode {
  const uses = useSWR<List<TagUse>>('/routines/tags').data?.items ?? [];
  const isChosen = (use: TagUse): boolean => use.tag.toLowerCase() === tag.toLowerCase();
  const shown = !tag || uses.some(isChosen) ? uses : [{ tag, routines: 0 }, ...uses];
  if (shown.length === 0) return null;
  return (
    <div role="group" aria-label="Filter by tag" className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto p-0.5">
      {shown.map((use) => (
        <Button
          key={use.tag}
          size="small"
          aria-pressed={isChosen(use)}
          onClick={() => onChange(isChosen(use) ? '' : use.tag)}
        >
          {use.tag} <span className="text-xs font-normal tabular-nums">{use.routines}</span>
        </Button>
      ))}
    </div>
  );
}
