import type { Metadata } from 'next';

export { RoutinesPage as default } from '../../../routines/routines-page.tsx';

export const metadata: Metadata = { title: 'Routines' };
