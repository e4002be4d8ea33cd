import type { Metadata } from 'next';

export { SessionPage as default } from '../../../session/session-page.tsx';

export const metadata: Metadata = { title: 'Session' };
