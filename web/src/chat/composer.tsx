import { ArrowUp } from 'lucide-react';
import type { ReactNode, RefObject } from 'react';
import { create, path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import type { RunState } from '../session/history.ts';
import { Button } from '../ui/button.tsx';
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
  const send = useAction(async () => {
    await create(path`/sessions/${sessionId}/messages`, { text: draft });
    // What was typed while the message was on its way stays.
    const now = fieldRef.current?.value ?? draft;
    onDraft(now.startsWith(draft) ? now.slice(draft.length) : now);
    onSent();
  }, 'inline');
  const sendable = draft.trim() !== '';

  return (
    <Form className="space-y-2" onSubmit={() => sendable && send.start()}>
      <ErrorNote message={send.error?.message} />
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
