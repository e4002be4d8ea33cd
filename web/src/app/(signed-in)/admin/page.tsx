import type { Metadata } from 'next';

export { AdminPage as default } from '../../../admin/admin-page.tsx';

export const metadata: Metadata = { title: 'Administration' };
