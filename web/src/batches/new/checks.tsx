import type { BatchPreview } from '@watch-and-learn/contracts';
import { CircleAlert, Paperclip } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/use-action.ts';
import { uploadFile } from '../../files/upload-file.ts';
import { DropZone } from '../../ui/drop-zone.tsx';
import { SelectField, TextField } from '../../ui/field.tsx';
import { count } from '../../ui/format.ts';
import { ErrorNote } from '../../ui/states.tsx';
import type { FileIds, FileReading } from './draft.ts';

interface ReadingProps {
  preview: BatchPreview;
  value: FileReading;
  onChange: (value: FileReading) => void;
}

/** What was made of the file, and the means to say otherwise. */
export function ReadingFields({ preview, value, onChange }: ReadingProps): ReactNode {
  const { sheets = [], sheet = '', headerLine, twoWayDates, isSheetOpen } = preview;
  const sheetOptions = [...(isSheetOpen ? [''] : []), ...sheets];
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      {sheets.length > 1 && (
        <SelectField
          label="Sheet"
          value={value.sheet ?? (isSheetOpen ? '' : sheet)}
          options={sheetOptions.map((name) => [name, name || 'Choose a sheet…'])}
          onChange={(name) => onChange({ sheet: name })}
        />
      )}
      <TextField
        label="Line with the headers"
        type="number"
        min={1}
        required={false}
        value={value.headerLine ?? String(headerLine)}
        onChange={(line) => onChange({ ...value, headerLine: line })}
      />
      {(twoWayDates || value.dateOrder) && (
        <SelectField
          label="Dates such as 03/04 mean"
          value={value.dateOrder ?? ''}
          options={[
            ['', 'What the file’s other dates show'],
            ['dmy', '3 April (day first)'],
            ['mdy', 'March 4 (month first)'],
          ]}
          onChange={(dateOrder) => onChange({ ...value, dateOrder })}
        />
      )}
    </div>
  );
}

/** Without its folder or its letter case. */
function fileKey(name: string): string {
  return name
    .replace(/^.*[/\\]/, '')
    .normalize()
    .toLowerCase();
}

export function NamedFiles({ names, onUploaded }: { names: string[]; onUploaded: (ids: FileIds) => void }): ReactNode {
  const [progress, setProgress] = useState<string>();
  const upload = useAction(async (files: File[]) => {
    const ids = new Map<string, string>();
    try {
      for (const [index, file] of files.entries()) {
        const { id } = await uploadFile(file);
        for (const name of names) if (fileKey(name) === fileKey(file.name)) ids.set(name, id);
        setProgress(`${index + 1} of ${count(files.length, 'file')} uploaded.`);
      }
    } finally {
      onUploaded(Object.fromEntries(ids));
    }
  }, 'inline');
  return (
    <>
      <DropZone
        multiple
        label="Files that the rows name"
        icon={Paperclip}
        title={`The rows name ${count(names.length, 'file')}, such as ${names[0]}`}
        hint={progress ?? 'Drop or choose those that are not under Files yet, all at once.'}
        pending={upload.pending}
        onFiles={upload.start}
      />
      <ErrorNote message={upload.error?.message} />
    </>
  );
}

export function Problems({ preview: { problems, problemCount } }: { preview: BatchPreview }): ReactNode {
  if (problemCount === 0) return null;
  return (
    <div role="alert" className="rounded-lg bg-bad-soft px-3 py-2.5 text-[13px] leading-5 text-bad">
      <p className="flex items-center gap-2 font-medium">
        <CircleAlert />
        {count(problemCount, 'thing')} to put right before anything runs
      </p>
      <ul aria-label="Problems" tabIndex={0} className="mt-1 max-h-44 overflow-y-auto pl-6 wrap-anywhere">
        {problems.map(({ message }, index) => (
          <li key={index}>{message}</li>
        ))}
        {problemCount > problems.length && <li>And {(problemCount - problems.length).toLocaleString('en')} more.</li>}
      </ul>
    </div>
  );
}
