import { limits } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { SelectField } from '../ui/field.tsx';

const usualCounts = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, limits.batchBrowsers];

export function BrowsersField({ value, onChange }: { value: number; onChange: (value: number) => void }): ReactNode {
  const counts = [...new Set([...usualCounts, value])].sort((a, b) => a - b);
  return (
    <SelectField
      label="Browsers at once"
      hint="More are faster. Keep to one if the order matters, or the site allows one sign-in at a time."
      value={String(value)}
      options={counts.map((count) => [String(count), String(count)])}
      onChange={(chosen) => onChange(Number(chosen))}
    />
  );
}
