import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useAction } from '../api/use-action.ts';
import { Button } from './button.tsx';
import { Form } from './form.tsx';
import { ErrorNote } from './states.tsx';

const widths = {
  small: 'max-w-md',
  medium: 'max-w-xl',
  large: 'max-w-3xl',
  picture: 'max-w-[min(1100px,max(28rem,(100dvh-15rem)*1.6))]',
};

interface DialogProps {
  title: string;
  description: string;
  width?: keyof typeof widths;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, width = 'medium', onClose, onKeyDown, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 grid grid-cols-1 place-items-center overflow-y-auto bg-black/55 p-4">
          <Primitive.Content
            onKeyDown={onKeyDown}
            onCloseAutoFocus={() => opener?.focus()}
            className={clsx('relative w-full rounded-2xl border bg-surface p-5 shadow-2xl outline-none', widths[width])}
          >
            <Primitive.Title className="line-clamp-3 pr-9 text-base font-semibold wrap-anywhere">
              {title}
            </Primitive.Title>
            <Primitive.Description className="mt-1 mb-4 leading-relaxed wrap-anywhere text-muted">
              {description}
            </Primitive.Description>
            {children}
            <Button
              variant="quiet"
              size="square"
              icon={X}
              aria-label="Close"
              className="absolute top-4 right-4"
              onClick={onClose}
            />
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="mt-5 flex flex-wrap justify-end gap-2">{children}</div>;
}

interface ConfirmProps {
  title: string;
  description: string;
  confirmLabel: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
}

export function ConfirmDialog({ title, description, confirmLabel, onConfirm, onClose }: ConfirmProps): ReactNode {
  const confirm = useAction(() => onConfirm().then(onClose), 'inline');
  return (
    <Dialog width="small" title={title} description={description} onClose={onClose}>
      <ErrorNote message={confirm.error?.message} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" pending={confirm.pending} onClick={() => confirm.start()}>
          {confirmLabel}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

interface FormDialogProps {
  title: string;
  description: string;
  submitLabel: string;
  /** Closing is left to it, since some go on to show a result. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

export function FormDialog({ submitLabel, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const submit = useAction(onSubmit, 'inline');
  return (
    <Dialog width="small" {...dialog}>
      <Form className="space-y-4" onSubmit={() => submit.start()}>
        {children}
        <ErrorNote message={submit.error?.message} />
        <DialogActions>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" pending={submit.pending}>
            {submitLabel}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
