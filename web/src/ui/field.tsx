import { type KeyboardEvent, type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  hint?: string;
  children: (control: { id: string; 'aria-describedby'?: string; className: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div>
      <label htmlFor={id} className="mb-1.5 block font-medium wrap-anywhere">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint && `${id}-hint`, className: 'field block' })}
      {hint && (
        <p id={`${id}-hint`} className="mt-1.5 text-xs leading-normal wrap-anywhere text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Enter submits; Shift+Enter is a new line, and the Enter that ends an IME composition is neither. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** Safari ends a composition before its last key, which only the key code 229 gives away. */
export function isComposing(event: { isComposing: boolean; keyCode: number }): boolean {
  return event.isComposing || event.keyCode === 229;
}
