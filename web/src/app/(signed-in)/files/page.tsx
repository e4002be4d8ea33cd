import type { Metadata } from 'next';

export { FilesPage as default } from '../../../files/files-page.tsx';

export const metadata: Metadata = { title: 'Files' };
