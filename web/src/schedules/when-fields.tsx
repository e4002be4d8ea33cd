import type { ScheduleTimes } from '@watch-and-learn/contracts';
import Link from 'next/link';
import type { ReactNode } from 'react';
import useSWR from 'swr';
import { request } from '../api/client.ts';
import { usePreferences } from '../settings/preferences.ts';
import { type Option, SelectField, TextField } from '../ui/field.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { cronOf, type Repeat } from './repeat.ts';
import { timeIn } from './times.ts';

const repeats: [Repeat['every'], string][] = [
  ['hour', 'Every hour'],
  ['day', 'Every day'],
  ['weekday', 'Every weekday'],
  ['week', 'Every week'],
  ['month', 'Every month'],
  ['expression', 'By a cron expression'],
];
const weekdays = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'].map(
  (name, index): Option => [String((index + 1) % 7), name],
);
/** Those that every month has. */
const days: Option[] = [
  ...Array.from({ length: 28 }, (_, index): Option => [String(index + 1), String(index + 1)]),
  ['L', 'The last'],
];

export function WhenFields({ repeat, onChange }: { repeat: Repeat; onChange: (repeat: Repeat) => void }): ReactNode {
  const { every } = repeat;
  const field = (name: keyof Repeat): { value: string; onChange: (value: string) => void } => ({
    value: repeat[name],
    onChange: (value) => onChange({ ...repeat, expression: cronOf(repeat), [name]: value }),
  });
  return (
    <div className="space-y-3">
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <SelectField label="Repeat" options={repeats} {...field('every')} />
        {every === 'week' && <SelectField label="On" options={weekdays} {...field('weekday')} />}
        {every === 'month' && <SelectField label="On day" options={days} {...field('day')} />}
        {every === 'hour' && (
          <TextField label="Minutes past the hour" type="number" min={0} max={59} {...field('minute')} />
        )}
        {every !== 'hour' && every !== 'expression' && <TextField label="At" type="time" {...field('time')} />}
        {every === 'expression' && (
          <TextField
            label="Expression"
            hint="Minute, hour, day, month, weekday."
            spellCheck={false}
            {...field('expression')}
          />
        )}
      </div>
      <ReadBack cron={useDebounced(cronOf(repeat))} />
    </div>
  );
}

function ReadBack({ cron }: { cron: string }): ReactNode {
  const timeZone = usePreferences()?.timeZone;
  const { data, error } = useSWR<ScheduleTimes, Error>(
    cron ? ['schedule times', cron, timeZone] : null,
    () => request<ScheduleTimes>('POST', '/schedules/preview', { cron }),
    { keepPreviousData: true, shouldRetryOnError: false },
  );
  const times = cron && !error ? data : undefined;
  return (
    <div role="status" className="min-h-16 rounded-lg bg-sunken px-3 py-2.5 text-[13px] leading-5 wrap-anywhere">
      {times ? (
        <>
          <p className="font-medium">
            {times.words} <span className="font-normal text-muted">in </span>
            <Link href="/settings/" target="_blank" className="font-normal underline">
              {times.timeZone} time
            </Link>
          </p>
          <p className="mt-0.5 text-muted">
            Next:{' '}
            {times.nextTimes
              .slice(0, 3)
              .map((time) => timeIn(times.timeZone, time))
              .join(' · ')}
          </p>
        </>
      ) : (
        <p className={error ? 'text-bad' : 'text-muted'}>{error?.message ?? 'Its next times will show here.'}</p>
      )}
    </div>
  );
}
