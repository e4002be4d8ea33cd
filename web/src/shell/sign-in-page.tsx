'use client';

import { useSearchParams } from 'next/navigation';
import { type ReactNode, Suspense, useState } from 'react';
import { request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { returnAddress } from './addresses.ts';
import { Logo } from './logo.tsx';

export function SignInPage(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center bg-radial-[at_50%_0%] from-accent-soft to-canvas to-65% p-4">
      <div className="flex w-full max-w-sm flex-col items-center">
        <Logo size={48} />
        <h1 className="mt-5 text-2xl font-semibold tracking-tight">Sign in to Watch and Learn</h1>
        <p className="mt-1.5 mb-7 text-muted">Teach a browser a task by doing it once.</p>
        <Suspense>
          <SignInForm />
        </Suspense>
        <p className="mt-5 px-4 text-center text-[13px] leading-relaxed text-muted">
          Running it yourself? Open the sign-in link that <code className="font-mono text-ink">npm start</code> printed
          in your terminal.
        </p>
      </div>
    </main>
  );
}

function SignInForm(): ReactNode {
  const query = useSearchParams();
  const [token, setToken] = useState('');
  const signIn = useAction(async () => {
    await request('POST', '/sign-in', { token });
    location.replace(returnAddress(query.get('next'), location.origin));
  }, 'inline');
  const linkError =
    query.get('error') === 'link_expired'
      ? 'That sign-in link has expired. Use a token, or start Watch and Learn again for a new link.'
      : undefined;

  return (
    <Form className="card w-full space-y-4 p-6" onSubmit={() => signIn.start()}>
      <ErrorNote message={signIn.error?.message ?? linkError} />
      <Field label="Access token" hint="Your API token, or the administrator’s WL_ADMIN_TOKEN.">
        {(control) => (
          <input
            {...control}
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
      </Field>
      <Button type="submit" variant="primary" className="w-full" pending={signIn.pending}>
        Sign in
      </Button>
    </Form>
  );
}
