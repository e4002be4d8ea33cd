import type { Batch, Routine } from '@watch-and-learn/contracts';
import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { create, path } from '../../api/client.ts';
import { useAction } from '../../api/use-action.ts';
import { ProfileField, useDefaultProfile } from '../../settings/profile-field.tsx';
import { batchAddress } from '../../shell/addresses.ts';
import { Button } from '../../ui/button.tsx';
import { count } from '../../ui/format.ts';
import { Section } from '../../ui/page.tsx';
import { ErrorNote, Loading, WarningNote } from '../../ui/states.tsx';
import { BrowsersField } from '../browsers-field.tsx';
import { ColumnMatch } from '../column-match.tsx';
import { NamedFiles, Problems, ReadingFields } from './checks.tsx';
import { bodyFor, type Draft, type Feeds, type FileIds, type FileReading, usePreview } from './draft.ts';
import type { RowsFrom } from './rows-choice.tsx';

interface BatchFormProps {
  routine: Routine;
  from: RowsFrom;
  /** Kept outside, so that a mended file need not be matched again. */
  feeds: Feeds;
  onFeeds: (feeds: Feeds) => void;
}

export function BatchForm({ routine, from, feeds, onFeeds }: BatchFormProps): ReactNode {
  const [reading, setReading] = useState<FileReading>({});
  const [files, setFiles] = useState<FileIds>({});
  const draft: Draft = { rows: 'file' in from ? { ...from, reading, files } : from, feeds };
  const { data: preview, error, isCurrent, mutate } = usePreview(routine.id, draft);
  if (!preview) return error ? <ErrorNote message={error.message} /> : <Loading label="Reading the rows…" />;

  function addFiles(more: FileIds): void {
    setFiles({ ...files, ...more });
    void mutate();
  }

  const isFetchedLater = 'source' in from && 'routineId' in from.source;
  const total = isFetchedLater ? undefined : preview.total;
  return (
    <>
      <Section
        title="Which column feeds which value"
        action={total !== undefined && <span className="text-[13px] text-muted">{count(total, 'row')} found</span>}
      >
        <div aria-busy={!isCurrent && !error} className="card space-y-4 p-4">
          {'file' in from && <ReadingFields preview={preview} value={reading} onChange={setReading} />}
          <ColumnMatch parameters={routine.parameters} table={preview} value={feeds} onChange={onFeeds} />
          {preview.fileNames.length > 0 && <NamedFiles names={preview.fileNames} onUploaded={addFiles} />}
          {error ? <ErrorNote message={error.message} /> : <Problems preview={preview} />}
          {preview.warnings.map((warning) => (
            <WarningNote key={warning}>{warning}</WarningNote>
          ))}
        </div>
      </Section>
      <Section title="Start">
        <Start routine={routine} draft={draft} total={total} isReady={isCurrent && preview.problemCount === 0} />
      </Section>
    </>
  );
}

function Start(props: { routine: Routine; draft: Draft; total: number | undefined; isReady: boolean }): ReactNode {
  const { routine, draft, total, isReady } = props;
  const router = useRouter();
  const [browsers, setBrowsers] = useState(1);
  const [chosenProfile, setChosenProfile] = useState<string>();
  const defaultProfile = useDefaultProfile();
  const profile = chosenProfile ?? defaultProfile;
  const [isStarted, setIsStarted] = useState(false);

  const start = useAction(async (tryFirst: boolean) => {
    const name = 'file' in draft.rows ? draft.rows.file.name : undefined;
    const body = bodyFor(draft, { name, browsers, tryFirst, profile: profile || undefined });
    const batch = await create<Batch>(path`/routines/${routine.id}/batches`, body);
    // The next page takes a moment to come, in which a second click would run every row twice.
    setIsStarted(true);
    router.push(batchAddress(batch.id));
  }, 'inline');

  const disabled = !isReady || isStarted;
  return (
    <div className="card space-y-4 p-4">
      <div className="grid gap-4 sm:grid-cols-2">
        <BrowsersField value={browsers} onChange={setBrowsers} />
        <ProfileField
          hint="Its saved sign-ins are used in every browser."
          value={profile}
          onChange={setChosenProfile}
        />
      </div>
      <ErrorNote message={start.error?.message} />
      <div className="flex flex-wrap items-center gap-2">
        <Button
          variant="primary"
          icon={Play}
          disabled={disabled}
          pending={start.pending || isStarted}
          onClick={() => start.start(true)}
        >
          Try the first row
        </Button>
        <Button disabled={disabled} onClick={() => start.start(false)}>
          {total === undefined || total < 2 ? 'Run all rows' : `Run all ${count(total, 'row')}`}
        </Button>
        <p className="text-[13px] text-muted">A try does the first row for real, then waits for you.</p>
      </div>
    </div>
  );
}
