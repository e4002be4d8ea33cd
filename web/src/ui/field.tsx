import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from 'react';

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
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined, className: 'field block' })}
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

type TextFieldProps = Omit<ComponentProps<'input'>, 'onChange'> & {
  label: string;
  hint?: string;
  onChange: (value: string) => void;
};

export function TextField({ label, hint, onChange, ...input }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input required {...control} {...input} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

export type Option = [value: string, label: string];

interface SelectFieldProps {
  label: string;
  hint?: string;
  value: string;
  options: Option[];
  onChange: (value: string) => void;
}

export function SelectField({ label, hint, value, options, onChange }: SelectFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.target.value)}>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckFieldProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function CheckField({ label, hint, checked, onChange }: CheckFieldProps): ReactNode {
  return (
    <label className="flex cursor-pointer gap-2.5">
      <input
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span className="min-w-0 wrap-anywhere">
        <span className="font-medium">{label}</span>
        {hint && <span className="mt-0.5 block text-xs leading-normal text-muted">{hint}</span>}
      </span>
    </label>
  );
}
