import type { ComparedVersion, List, RoutineVersion } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import useSWR from 'swr';
import { path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { moment } from '../ui/format.ts';
import { ErrorNote, Loading } from '../ui/states.tsx';
import { restoreRoutine } from './change-routine.ts';
import { Differences } from './differences.tsx';
import type { Editable, EditDialogProps } from './editing/save-edits.ts';

const reasons: Record<string, string> = {
  taught: 'Taught',
  reworded: 'Reworded',
  repaired: 'Repaired in a run',
  edited: 'Edited',
  imported: 'Imported',
};
const firstShown = 4;

function originOf({ revision }: RoutineVersion): string {
  return revision.reason === 'restored' ? `Version ${revision.from} restored` : (reasons[revision.reason] ?? 'Changed');
}

export function Versions({ routine, onSaved }: Editable): ReactNode {
  // The query only makes a new version load the list again.
  const route = `${path`/routines/${routine.id}/versions`}?version=${routine.version}`;
  const { data, error } = useSWR<List<ComparedVersion>, Error>(route, { keepPreviousData: true });
  const [shown, setShown] = useState<RoutineVersion>();
  const [showsAll, setShowsAll] = useState(false);
  if (!data) return error ? <ErrorNote message={error.message} /> : <Loading label="Loading…" />;

  return (
    <>
      <ul className="card divide-y">
        {data.items.slice(0, showsAll ? undefined : firstShown).map((each) => (
          <li key={each.version} className="px-4 py-3 text-[13px]">
            <div className="flex items-center gap-3">
              <span className="min-w-0 flex-1">
                <span className="block font-medium">Version {each.version}</span>
                <span className="text-xs text-muted">
                  {originOf(each)} · {moment(each.revision.at)}
                </span>
              </span>
              {each.version === routine.version ? (
                <Badge tone="accent" label="In use" />
              ) : (
                <Button size="small" aria-label={`View version ${each.version}`} onClick={() => setShown(each)}>
                  View
                </Button>
              )}
            </div>
            <Differences label={`What version ${each.version} changed`} differences={each.differences} />
          </li>
        ))}
      </ul>
      {!showsAll && data.items.length > firstShown && (
        <Button className="mt-3" onClick={() => setShowsAll(true)}>
          Show all {data.items.length} versions
        </Button>
      )}
      {shown && <VersionDialog routine={routine} old={shown} onSaved={onSaved} onClose={() => setShown(undefined)} />}
    </>
  );
}

function VersionDialog(props: EditDialogProps & { old: RoutineVersion }): ReactNode {
  const { routine, old, onSaved, onClose } = props;
  const restore = useAction(async () => {
    onSaved(await restoreRoutine(routine, old.version));
    toast(`Version ${old.version} is in use again.`);
    onClose();
  }, 'inline');
  const present = new Set(routine.steps.map(({ action }) => JSON.stringify(action)));

  return (
    <Dialog title={`Version ${old.version}`} description={old.description} onClose={onClose}>
      <ol aria-label="Its steps" className="mb-3 max-h-80 divide-y overflow-y-auto rounded-lg border bg-canvas">
        {old.steps.map(({ id, summary, action }, index) => (
          <li key={id} className="flex min-h-10 items-center gap-3 px-3 py-1.5 text-[13px]">
            <span className="min-w-4 text-xs text-muted tabular-nums">{index + 1}</span>
            <span className="min-w-0 flex-1 wrap-anywhere">{summary}</span>
            {!present.has(JSON.stringify(action)) && <Badge tone="warn" label="Changed since" />}
          </li>
        ))}
      </ol>
      <ErrorNote message={restore.error?.message} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" pending={restore.pending} onClick={() => restore.start()}>
          Restore this version
        </Button>
      </DialogActions>
    </Dialog>
  );
}
