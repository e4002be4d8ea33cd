import { limits } from '@watch-and-learn/contracts';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Chip } from '../ui/chip.tsx';
import { Field, isComposing } from '../ui/field.tsx';

export function TagInput({ tags, onChange }: { tags: string[]; onChange: (tags: string[]) => void }): ReactNode {
  const [text, setText] = useState('');

  function addTyped(): void {
    const typed = text.split(',').map((tag) => tag.trim());
    onChange([...new Set([...tags, ...typed.filter(Boolean)])]);
    setText('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === ',' || (event.key === 'Enter' && text)) {
      event.preventDefault();
      addTyped();
    }
    if (event.key === 'Backspace' && !text) onChange(tags.slice(0, -1));
  }

  return (
    <Field label="Tags">
      {({ id }) => (
        <div className="field flex flex-wrap items-center gap-1.5 py-1.5 outline-accent-ink has-[input:focus]:outline-2">
          {tags.map((tag) => (
            <Chip
              key={tag}
              label={tag}
              removeLabel={`Remove the tag ${tag}`}
              onRemove={() => onChange(tags.filter((other) => other !== tag))}
            />
          ))}
          <input
            id={id}
            value={text}
            placeholder={tags.length === 0 ? `Optional. Up to ${limits.tags}, separated by commas` : undefined}
            className="h-6 min-w-24 flex-1 outline-none"
            onChange={(event) => setText(event.target.value)}
            onKeyDown={onKeyDown}
            onBlur={addTyped}
          />
        </div>
      )}
    </Field>
  );
}
