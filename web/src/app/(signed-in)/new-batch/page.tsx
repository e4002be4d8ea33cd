import type { Metadata } from 'next';

export { NewBatchPage as default } from '../../../batches/new/new-batch-page.tsx';

export const metadata: Metadata = { title: 'New batch' };
