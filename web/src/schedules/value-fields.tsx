import type { Parameter, RunArguments } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { ArgumentField, argumentOf } from '../routines/argument-field.tsx';
import { TextField } from '../ui/field.tsx';

export type Texts = ReadonlyMap<string, string>;

export function textsOf(values: RunArguments = {}): Texts {
  return new Map(Object.entries(values).map(([name, value]) => [name, [value].flat().join('\n')]));
}

/** Leaves out what the routine no longer takes. */
export function argumentsOf(parameters: Parameter[], texts: Texts): RunArguments {
  return Object.fromEntries(
    parameters.flatMap((parameter) => {
      const text = texts.get(parameter.name);
      return text && !parameter.secret ? [[parameter.name, argumentOf(parameter, text)]] : [];
    }),
  );
}

interface ValueFieldsProps {
  parameters: Parameter[];
  texts: Texts;
  onChange: (texts: Texts) => void;
}

export function ValueFields({ parameters, texts, onChange }: ValueFieldsProps): ReactNode {
  return parameters.map((parameter) => {
    const { name, label, secret, kind, dateOrder, required, example } = parameter;
    const field = {
      value: texts.get(name) ?? '',
      onChange: (value: string): void => onChange(new Map(texts).set(name, value)),
    };
    if (secret) {
      return (
        <p key={name} className="text-[13px] text-muted">
          “{label}” comes from your saved secrets. Without one, each run waits for you to give it.
        </p>
      );
    }
    if (kind === 'date' && dateOrder !== 'unknown') {
      const hint = 'A date, or words such as “yesterday” or “7 days ago”, which are worked out each time.';
      return <TextField key={name} label={label} hint={hint} required={required} placeholder={example} {...field} />;
    }
    return <ArgumentField key={name} parameter={parameter} {...field} />;
  });
}
