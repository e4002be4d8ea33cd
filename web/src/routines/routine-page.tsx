'use client';

import type { Routine, Run } from '@watch-and-learn/contracts';
import { ChevronLeft, Pencil, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { path, request } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { RunStatusBadge } from '../chat/run-outcome.tsx';
import { sessionAddress } from '../shell/addresses.ts';
import { ItemPage } from '../shell/item-page.tsx';
import { StepList } from '../steps/step-list.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';
import { count, moment } from '../ui/format.ts';
import { ListCard, Page, row, rowLink, Section } from '../ui/page.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { OtherWordings } from './other-wordings.tsx';
import { RunForm } from './run-form.tsx';
import { ShareButton, SharedBadge } from './share-button.tsx';
import { Versions } from './versions.tsx';
import { Wording } from './wording.tsx';

export function RoutinePage(): ReactNode {
  return (
    <ItemPage<Routine> noun="routine">
      {(routine, replace) => <RoutineDetails routine={routine} onEdited={replace} />}
    </ItemPage>
  );
}

function RoutineDetails({ routine, onEdited }: { routine: Routine; onEdited: (routine: Routine) => void }): ReactNode {
  const router = useRouter();
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);

  async function remove(): Promise<void> {
    await request('DELETE', path`/routines/${routine.id}`);
    toast('Routine deleted.');
    router.replace('/routines/');
  }

  return (
    <Page>
      <header>
        <Link
          href="/routines/"
          className="mb-3 -ml-1 flex w-fit items-center gap-0.5 rounded-md text-[13px] text-muted hover:text-ink"
        >
          <ChevronLeft />
          All routines
        </Link>
        <div className="flex flex-wrap items-start gap-2">
          <h1 className="min-w-0 flex-1 basis-80 pr-4 text-xl leading-normal font-semibold tracking-tight wrap-anywhere">
            <Wording lesson={routine} />
          </h1>
          {!routine.ownerEmail && (
            <>
              <ShareButton routine={routine} onSaved={onEdited} />
              <Button icon={Pencil} onClick={() => setDialog('edit')}>
                Edit
              </Button>
              <Button icon={Trash2} onClick={() => setDialog('delete')}>
                Delete
              </Button>
            </>
          )}
        </div>
        <p className="mt-2 flex flex-wrap items-center gap-1.5 text-[13px] text-muted">
          <span className="mr-1">
            Version {routine.version} · {count(routine.steps.length, 'step')} · {moment(routine.updatedAt)}
          </span>
          <SharedBadge routine={routine} />
          {routine.tags.map((tag) => (
            <Badge key={tag} label={tag} />
          ))}
        </p>
      </header>
      <div className="grid items-start gap-6 md:grid-cols-[1fr_20rem]">
        <Section title="Steps">
          <div className="card overflow-hidden">
            <StepList roomy label="Steps of the routine" steps={routine.steps} />
          </div>
          {routine.outputs && (
            <p className="mt-3 flex flex-wrap items-center gap-1.5 text-[13px] text-muted">
              Each run returns
              {routine.outputs.map(({ name, kind }) => (
                <Badge key={name} tone="accent" label={kind === 'value' ? name : `${name} (${kind})`} />
              ))}
            </p>
          )}
        </Section>
        <div className="min-w-0 space-y-6">
          <Section title="Run with new values">
            <RunForm routine={routine} />
          </Section>
          {routine.wordings.length > 1 && (
            <Section title="Also runs for">
              <OtherWordings routine={routine} onSaved={onEdited} />
            </Section>
          )}
          <Section title="Runs">
            <Runs routineId={routine.id} />
          </Section>
          {routine.version > 1 && !routine.ownerEmail && (
            <Section title="Versions">
              <Versions routine={routine} onSaved={onEdited} />
            </Section>
          )}
        </div>
      </div>
      {dialog === 'edit' && <EditDialog routine={routine} onSaved={onEdited} onClose={close} />}
      {dialog === 'delete' && (
        <ConfirmDialog
          title="Delete this routine?"
          description="Its versions and pictures are deleted too. This cannot be undone."
          confirmLabel="Delete routine"
          onConfirm={remove}
          onClose={close}
        />
      )}
    </Page>
  );
}

function Runs({ routineId }: { routineId: string }): ReactNode {
  const runs = useList<Run>('/runs', { routineId, limit: '5' });
  return (
    <ListCard list={runs} empty={<p className="p-4 text-[13px] text-muted">It has not run yet.</p>}>
      {(run) => (
        <div className={row}>
          <Link href={sessionAddress(run.sessionId)} className={rowLink}>
            <span className="min-w-0 flex-1 text-[13px]">
              <span className="block truncate">
                {Object.values(run.routine?.arguments ?? {}).join(', ') || run.text}
              </span>
              <span className="text-xs text-muted">{moment(run.createdAt)}</span>
            </span>
            <RunStatusBadge status={run.status} />
          </Link>
        </div>
      )}
    </ListCard>
  );
}
