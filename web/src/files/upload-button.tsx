import type { UserFile } from '@watch-and-learn/contracts';
import { Upload } from 'lucide-react';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { useAction } from '../api/use-action.ts';
import { Button } from '../ui/button.tsx';
import { uploadFile } from './upload-file.ts';

type UploadButtonProps = ComponentProps<typeof Button> & {
  multiple?: boolean;
  accept?: string;
  /** Also with those that arrived before one was refused. */
  onUploaded: (files: UserFile[]) => void;
};

/** Picks files from the person's computer and adds them to their files. */
export function UploadButton({ multiple, accept, onUploaded, ...button }: UploadButtonProps): ReactNode {
  const inputRef = useRef<HTMLInputElement>(null);
  const upload = useAction(async (chosen: File[]) => {
    const uploaded: UserFile[] = [];
    try {
      for (const file of chosen) uploaded.push(await uploadFile(file));
    } finally {
      if (uploaded.length > 0) onUploaded(uploaded);
    }
  });
  return (
    <>
      <Button icon={Upload} {...button} pending={upload.pending} onClick={() => inputRef.current?.click()} />
      <input
        ref={inputRef}
        type="file"
        hidden
        multiple={multiple}
        accept={accept}
        onChange={({ target }) => {
          upload.start([...(target.files ?? [])]);
          // Otherwise choosing the same file again would be no change.
          target.value = '';
        }}
      />
    </>
  );
}
