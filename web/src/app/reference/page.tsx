import type { Metadata } from 'next';

export { ReferencePage as default } from '../../reference/reference-page.tsx';

export const metadata: Metadata = { title: 'API reference' };
