import type { Metadata } from 'next';

export { RoutinePage as default } from '../../../routines/routine-page.tsx';

export const metadata: Metadata = { title: 'Routine' };
