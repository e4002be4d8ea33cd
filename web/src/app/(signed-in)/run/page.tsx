import type { Metadata } from 'next';

export { RunPage as default } from '../../../runs/run-page.tsx';

export const metadata: Metadata = { title: 'Run' };
