import type { Metadata } from 'next';

export { SessionsPage as default } from '../../../sessions/sessions-page.tsx';

export const metadata: Metadata = { title: 'Sessions' };
