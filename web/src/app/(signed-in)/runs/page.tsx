import type { Metadata } from 'next';

export { RunsPage as default } from '../../../runs/runs-page.tsx';

export const metadata: Metadata = { title: 'History' };
