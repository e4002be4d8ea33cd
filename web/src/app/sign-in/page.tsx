import type { Metadata } from 'next';

export { SignInPage as default } from '../../sign-in/sign-in-page.tsx';

export const metadata: Metadata = { title: 'Sign in' };
