import type { Metadata } from 'next';

export { BatchPage as default } from '../../../batches/progress/batch-page.tsx';

export const metadata: Metadata = { title: 'Batch' };
