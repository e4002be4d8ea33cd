import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action.ts';
import { IconButton } from '../ui/button.tsx';
import { changeRoutine } from './change-routine.ts';
import type { Editable } from './editing/save-edits.ts';
import { Wording } from './wording.tsx';

/** Those that the model once took to mean this routine, and that now run it with no model. */
export function OtherWordings({ routine, onSaved }: Editable): ReactNode {
  const forget = useAction(async (place: number) => onSaved(await changeRoutine(routine, { forgetWordings: [place] })));
  return (
    <ul className="card divide-y">
      {routine.wordings.slice(1).map((wording, index) => (
        <li key={JSON.stringify(wording)} className="flex min-h-12 items-center gap-2 py-2 pr-2 pl-4 text-[13px]">
          <span className="min-w-0 flex-1 leading-relaxed wrap-anywhere">
            <Wording lesson={routine} wording={wording} />
          </span>
          {!routine.ownerEmail && (
            <IconButton icon={X} label="Forget this wording" onClick={() => forget.start(index + 1)} />
          )}
        </li>
      ))}
    </ul>
  );
}
