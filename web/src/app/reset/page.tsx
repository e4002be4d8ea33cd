import type { Metadata } from 'next';

export { PasswordLinkPage as default } from '../../sign-in/password-link-page.tsx';

export const metadata: Metadata = { title: 'Reset your password' };
