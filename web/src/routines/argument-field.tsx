import type { Parameter } from '@watch-and-learn/contracts';
import type { ComponentType, ReactNode } from 'react';
import { FileField } from '../files/file-field.tsx';
import { Field, submitOnEnter } from '../ui/field.tsx';
import type { Texts } from './arguments.ts';

const kindHints: Record<string, string> = { list: 'One on each line.', position: 'A number from 1, or “last”.' };

function hintFor({ secret, required, kind, example }: Parameter): string | undefined {
  if (kind === 'file') return required ? undefined : `Choose none to reuse the taught ${example}.`;
  if (secret) return 'For this run only. Leave it empty to use your saved secret, or to be asked.';
  return (
    [kind && kindHints[kind], !required && 'Leave it empty to reuse the taught value.'].filter(Boolean).join(' ') ||
    undefined
  );
}

export interface ArgumentFieldProps {
  parameter: Parameter;
  value: string;
  onChange: (value: string) => void;
}

export function ArgumentField({ parameter, value, onChange }: ArgumentFieldProps): ReactNode {
  const { label, secret, required, example, kind, dateOrder } = parameter;
  if (kind === 'file') {
    return (
      <FileField
        label={label}
        hint={hintFor(parameter)}
        multiple={parameter.multiple ?? false}
        values={value.split('\n').filter(Boolean)}
        onChange={(values) => onChange(values.join('\n'))}
      />
    );
  }
  const isList = kind === 'list';
  const input = {
    required: required && !secret,
    placeholder: isList ? undefined : example,
    value,
    onChange: (event: { target: { value: string } }): void => onChange(event.target.value),
  };
  return (
    <Field label={label} hint={hintFor(parameter)}>
      {(control) => {
        if (secret) return <input {...control} {...input} type="password" autoComplete="off" />;
        if (kind === 'date' && dateOrder !== 'unknown') return <input {...control} {...input} type="date" />;
        return (
          <textarea
            {...control}
            {...input}
            rows={1}
            className={`field block field-sizing-content max-h-40 resize-none ${isList ? 'min-h-20' : ''}`}
            onKeyDown={isList ? undefined : submitOnEnter}
          />
        );
      }}
    </Field>
  );
}

interface ArgumentFieldsProps {
  parameters: Parameter[];
  texts: Texts;
  onChange: (texts: Texts) => void;
  Control?: ComponentType<ArgumentFieldProps>;
}

export function ArgumentFields({
  parameters,
  texts,
  onChange,
  Control = ArgumentField,
}: ArgumentFieldsProps): ReactNode {
  return parameters.map((parameter) => (
    <Control
      key={parameter.name}
      parameter={parameter}
      value={texts.get(parameter.name) ?? ''}
      onChange={(text) => onChange(new Map(texts).set(parameter.name, text))}
    />
  ));
}
