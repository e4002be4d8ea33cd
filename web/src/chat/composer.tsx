import type { FileRef } from '@watch-and-learn/contracts';
import { ArrowUp, Paperclip } from 'lucide-react';
import { type ReactNode, type RefObject, useState } from 'react';
import { create, path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { FilePicker } from '../files/file-picker.tsx';
import type { RunState } from '../session/history.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { submitOnEnter } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';

interface ComposerProps {
  sessionId: string;
  run: RunState | undefined;
  draft: string;
  onDraft: (text: string) => void;
  onSent: () => void;
  fieldRef: RefObject<HTMLTextAreaElement | null>;
}

function placeholderFor(run: RunState | undefined): string {
  if (!run) return 'Tell the browser what to do';
  return run.waitingFor && run.waitingFor.reason !== 'control' ? 'Type your answer' : 'Add an instruction for this run';
}

export function Composer({ sessionId, run, draft, onDraft, onSent, fieldRef }: ComposerProps): ReactNode {
  const [files, setFiles] = useState<FileRef[]>([]);
  const [picking, setPicking] = useState(false);
  const send = useAction(async () => {
    await create(path`/sessions/${sessionId}/messages`, { text: draft, fileIds: files.map(({ id }) => id) });
    setFiles((now) => now.filter((file) => !files.includes(file)));
    // What was typed while the message was on its way stays.
    const now = fieldRef.current?.value ?? draft;
    onDraft(now.startsWith(draft) ? now.slice(draft.length) : now);
    onSent();
  }, 'inline');
  const sendable = draft.trim() !== '';

  return (
    <Form className="space-y-2" onSubmit={() => sendable && send.start()}>
      <ErrorNote message={send.error?.message} />
      {files.length > 0 && (
        <div role="group" aria-label="Files to attach" className="flex flex-wrap gap-1.5">
          {files.map((file) => (
            <Chip
              key={file.id}
              icon={Paperclip}
              label={file.name}
              removeLabel={`Remove ${file.name}`}
              onRemove={() => setFiles(files.filter((other) => other !== file))}
            />
          ))}
        </div>
      )}
      {picking && (
        <FilePicker
          description="The agent and your routines may upload what you attach to pages in this session."
          multiple
          onChoose={(chosen) => {
            setFiles([...files.filter(({ id }) => !chosen.some((file) => file.id === id)), ...chosen]);
            setPicking(false);
          }}
          onClose={() => setPicking(false)}
        />
      )}
      <div className="field flex items-end gap-1 rounded-xl p-1.5 shadow-xs outline-accent-ink has-[textarea:focus]:outline-2">
        <textarea
          ref={fieldRef}
          aria-label="Message"
          placeholder={placeholderFor(run)}
          className="field-sizing-content max-h-40 min-h-8 min-w-0 flex-1 resize-none px-2 py-1.5 outline-none lg:min-h-13"
          value={draft}
          onChange={(event) => onDraft(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        <IconButton icon={Paperclip} label="Attach files" onClick={() => setPicking(true)} />
        <Button
          type="submit"
          variant="primary"
          size="square"
          icon={ArrowUp}
          aria-label="Send"
          disabled={!sendable}
          pending={send.pending}
        />
      </div>
    </Form>
  );
}
