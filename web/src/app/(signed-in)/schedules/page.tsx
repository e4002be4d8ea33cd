import type { Metadata } from 'next';

export { SchedulesPage as default } from '../../../schedules/schedules-page.tsx';

export const metadata: Metadata = { title: 'Schedules' };
