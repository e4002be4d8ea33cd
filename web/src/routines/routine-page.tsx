'use client';

import type { Routine } from '@watch-and-learn/contracts';
import { Pencil, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { path, request } from '../api/client.ts';
import { RunBatchButton } from '../batches/batch-links.tsx';
import { RoutineSchedules } from '../schedules/routine-schedules.tsx';
import { ItemPage } from '../shell/item-page.tsx';
import { ExportMenu } from '../transfer/export-menu.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';
import { count, moment } from '../ui/format.ts';
import { BackLink, Page, Section } from '../ui/page.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { OtherWordings } from './other-wordings.tsx';
import { RoutineSteps } from './routine-steps.tsx';
import { Outputs, Parameters } from './routine-values.tsx';
import { RunForm } from './run-form.tsx';
import { RecordOfRuns } from './run-record.tsx';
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
        <BackLink href="/routines/">All routines</BackLink>
        <div className="flex flex-wrap items-start gap-2">
          <h1 className="min-w-0 flex-1 basis-80 pr-4 text-xl leading-normal font-semibold tracking-tight wrap-anywhere">
            <Wording lesson={routine} />
          </h1>
          <RunBatchButton routine={routine} />
          <ExportMenu routine={routine} />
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
            <Link key={tag} href={path`/routines/?tag=${tag}`} className="flex rounded-md">
              <Badge label={tag} />
            </Link>
          ))}
        </p>
      </header>
      <div className="grid items-start gap-6 md:grid-cols-[1fr_20rem]">
        <div className="min-w-0 space-y-6">
          <RoutineSteps routine={routine} onSaved={onEdited} />
          <Parameters routine={routine} onSaved={onEdited} />
          <Outputs routine={routine} onSaved={onEdited} />
          {!routine.ownerEmail && (
            <Section title="Versions">
              <Versions routine={routine} onSaved={onEdited} />
            </Section>
          )}
        </div>
        <div className="min-w-0 space-y-6">
          <Section title="Run with new values">
            <RunForm routine={routine} />
          </Section>
          <RoutineSchedules routineId={routine.id} />
          {routine.wordings.length > 1 && (
            <Section title="Also runs for">
              <OtherWordings routine={routine} onSaved={onEdited} />
            </Section>
          )}
          <RecordOfRuns routineId={routine.id} />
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
