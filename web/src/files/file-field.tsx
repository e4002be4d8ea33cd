import type { UserFile } from '@watch-and-learn/contracts';
import { FolderOpen, Paperclip } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { path } from '../api/client.ts';
import { Button } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { FilePicker } from './file-picker.tsx';

interface FileFieldProps {
  label: string;
  hint?: string;
  multiple: boolean;
  /** Files' ids, or their names. */
  values: string[];
  onChange: (values: string[]) => void;
}

function ChosenFile({ value, onRemove }: { value: string; onRemove: () => void }): ReactNode {
  const isId = /^[\da-f-]{36}$/.test(value);
  const { data, error } = useSWR<UserFile, Error>(isId && path`/files/${value}`, { shouldRetryOnError: false });
  const name = isId ? (data?.name ?? (error ? 'A deleted file' : '…')) : value;
  return <Chip icon={Paperclip} label={name} removeLabel={`Remove ${name}`} onRemove={onRemove} />;
}

export function FileField({ label, hint, multiple, values, onChange }: FileFieldProps): ReactNode {
  const [picking, setPicking] = useState(false);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium wrap-anywhere">{label}</legend>
      <div className="flex flex-wrap items-center gap-1.5">
        {values.map((value) => (
          <ChosenFile key={value} value={value} onRemove={() => onChange(values.filter((other) => other !== value))} />
        ))}
        <Button size="small" icon={FolderOpen} onClick={() => setPicking(true)}>
          {multiple ? 'Choose files' : 'Choose a file'}
        </Button>
      </div>
      {hint && <p className="mt-1.5 text-xs leading-normal wrap-anywhere text-muted">{hint}</p>}
      {picking && (
        <FilePicker
          description={`The routine uploads what you choose as “${label}”.`}
          multiple={multiple}
          onChoose={(files) => {
            onChange([...new Set([...(multiple ? values : []), ...files.map(({ id }) => id)])]);
            setPicking(false);
          }}
          onClose={() => setPicking(false)}
        />
      )}
    </fieldset>
  );
}
