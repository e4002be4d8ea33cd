'use client';

import type { Routine } from '@watch-and-learn/contracts';
import { Pencil } from 'lucide-react';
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
import { IconButton } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { count, dotted, moment } from '../ui/format.ts';
import { ItemHeader, Page, Section } from '../ui/page.tsx';
import { EditDialog } from './edit-dialog.tsx';
import type { Editable } from './editing/save-edits.ts';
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
      {(routine, replace) => <RoutineDetails routine={routine} onSaved={replace} />}
    </ItemPage>
  );
}

function RoutineHeader({ routine, onSaved }: Editable): ReactNode {
  const router = useRouter();
  const [editing, setEditing] = useState(false);

  async function remove(): Promise<void> {
    await request('DELETE', path`/routines/${routine.id}`);
    toast('Routine deleted.');
    router.replace('/routines/');
  }

  const facts = (
    <>
      {dotted([`Version ${routine.version}`, count(routine.steps.length, 'step'), moment(routine.updatedAt)])}
      <SharedBadge routine={routine} />
      {routine.tags.map((tag) => (
        <Link key={tag} href={path`/routines/?tag=${tag}`} className="flex rounded-md">
          <Badge label={tag} />
        </Link>
      ))}
    </>
  );
  return (
    <ItemHeader back={{ href: '/routines/', label: 'All routines' }} title={<Wording lesson={routine} />} facts={facts}>
      <RunBatchButton routine={routine} />
      <ExportMenu routine={routine} />
      {!routine.ownerEmail && (
        <div className="flex gap-0.5">
          <IconButton label="Edit" icon={Pencil} onClick={() => setEditing(true)} />
          <ShareButton routine={routine} onSaved={onSaved} />
          <DeleteButton
            iconOnly
            label="Delete"
            question="Delete this routine?"
            consequence="Its versions and pictures are deleted too. This cannot be undone."
            confirmLabel="Delete routine"
            onConfirm={remove}
          />
        </div>
      )}
      {editing && <EditDialog routine={routine} onSaved={onSaved} onClose={() => setEditing(false)} />}
    </ItemHeader>
  );
}

function RoutineDetails({ routine, onSaved }: Editable): ReactNode {
  return (
    <Page>
      <RoutineHeader routine={routine} onSaved={onSaved} />
      <div className="grid items-start gap-6 md:grid-cols-[1fr_20rem]">
        <div className="min-w-0 space-y-6">
          <RoutineSteps routine={routine} onSaved={onSaved} />
          <Parameters routine={routine} onSaved={onSaved} />
          <Outputs routine={routine} onSaved={onSaved} />
          {!routine.ownerEmail && (
            <Section title="Versions">
              <Versions routine={routine} onSaved={onSaved} />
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
              <OtherWordings routine={routine} onSaved={onSaved} />
            </Section>
          )}
          <RecordOfRuns routineId={routine.id} />
        </div>
      </div>
    </Page>
  );
}
