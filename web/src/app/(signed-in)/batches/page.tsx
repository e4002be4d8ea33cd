import type { Metadata } from 'next';

export { BatchesPage as default } from '../../../batches/batches-page.tsx';

export const metadata: Metadata = { title: 'Batches' };
