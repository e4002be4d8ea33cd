'use client';

import type { SignInError, SignInMethods } from '@watch-and-learn/contracts';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { apiPrefix, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { returnAddress } from '../shell/addresses.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { Doorway, DoorwayHeading } from './doorway.tsx';
import { ForgotPassword } from './forgot-password.tsx';

const errors: Record<SignInError, string> = {
  link_expired: 'That sign-in link has expired. Sign in another way, or start Watch and Learn again for a new link.',
  too_many_attempts: 'There have been too many attempts. Wait a few minutes, then try again.',
  account_disabled: 'Your account is disabled. An administrator can enable it.',
  sign_up_closed: 'You have no account here yet. Ask an administrator to invite you.',
  email_not_verified: 'Your identity provider has not verified your email address.',
  other_identity:
    'The account with your address belongs to another identity at your provider. If it is yours, ask an administrator for a reset link.',
  provider_failed: 'Signing in with your identity provider did not work. Try again, or tell an administrator.',
};

export function SignInPage(): ReactNode {
  return (
    <Doorway>
      <SignIn />
    </Doorway>
  );
}

function SignIn(): ReactNode {
  const query = useSearchParams();
  const { data: methods } = useSWR<SignInMethods>('/sign-in/methods');
  const [way, setWay] = useState<'password' | 'token' | 'forgot'>('password');
  const [email, setEmail] = useState('');
  const next = (): string => returnAddress(query.get('next'), location.origin);
  const linkError = Object.entries(errors).find(([code]) => code === query.get('error'))?.[1];

  if (way === 'forgot') {
    return <ForgotPassword email={email} byMail={Boolean(methods?.resetByMail)} onBack={() => setWay('password')} />;
  }
  const byToken = way === 'token';
  return (
    <>
      <DoorwayHeading title="Sign in to Watch and Learn" text="Teach a browser a task by doing it once." />
      <div className="card w-full space-y-4 p-6">
        <ErrorNote message={linkError} />
        {methods?.oidc && (
          <>
            <Button
              className="w-full"
              onClick={() => location.assign(apiPrefix + path`/sign-in/oidc?next=${query.get('next') ?? '/'}`)}
            >
              Continue with {methods.oidc.name}
            </Button>
            <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
              or
            </p>
          </>
        )}
        <Credentials key={way} byToken={byToken} email={email} onEmail={setEmail} next={next} />
      </div>
      <p className="mt-5 flex gap-5 text-[13px]">
        {!byToken && (
          <button type="button" className="link" onClick={() => setWay('forgot')}>
            Forgot your password?
          </button>
        )}
        <button type="button" className="link" onClick={() => setWay(byToken ? 'password' : 'token')}>
          {byToken ? 'Use a password' : 'Use an access token'}
        </button>
      </p>
      <p className="mt-4 px-4 text-center text-[13px] leading-relaxed text-muted">
        Just installed it? Open the link that <code className="font-mono text-ink">npm start</code> printed, or use the
        access token that Helm’s notes lead to.
      </p>
    </>
  );
}

interface CredentialsProps {
  byToken: boolean;
  email: string;
  onEmail: (email: string) => void;
  next: () => string;
}

function Credentials({ byToken, email, onEmail, next }: CredentialsProps): ReactNode {
  const [secret, setSecret] = useState('');
  const signIn = useAction(async () => {
    await (byToken
      ? request('POST', '/sign-in', { token: secret })
      : request('POST', '/sign-in/password', { email, password: secret }));
    location.replace(next());
  }, 'inline');

  return (
    <Form className="space-y-4" onSubmit={() => signIn.start()}>
      <ErrorNote message={signIn.error?.message} />
      {!byToken && (
        <TextField label="Email" type="email" autoComplete="username" autoFocus value={email} onChange={onEmail} />
      )}
      <TextField
        label={byToken ? 'Access token' : 'Password'}
        hint={byToken ? 'Your API token, or the administrator’s WL_ADMIN_TOKEN.' : undefined}
        type="password"
        autoComplete={byToken ? 'off' : 'current-password'}
        autoFocus={byToken}
        value={secret}
        onChange={setSecret}
      />
      <Button type="submit" variant="primary" className="w-full" pending={signIn.pending}>
        Sign in
      </Button>
    </Form>
  );
}
