import type { Metadata } from 'next';

export { SignInPage as default } from '../../shell/sign-in-page.tsx';

export const metadata: Metadata = { title: 'Sign in' };
