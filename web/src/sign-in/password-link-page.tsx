'use client';

import type { PasswordLink } from '@watch-and-learn/contracts';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import useSWRImmutable from 'swr/immutable';
import { request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Button, ButtonLink } from '../ui/button.tsx';
import { TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote, Loading } from '../ui/states.tsx';
import { Doorway, DoorwayHeading } from './doorway.tsx';
import { NewPasswordField } from './new-password-field.tsx';

/** Where an invitation or a reset link leads. */
export function PasswordLinkPage(): ReactNode {
  return (
    <Doorway>
      <ChoosePassword />
    </Doorway>
  );
}

function ChoosePassword(): ReactNode {
  const token = useSearchParams().get('token') || 'none';
  const { data: link, error } = useSWRImmutable<PasswordLink, Error>(['password-link', token], () =>
    request<PasswordLink>('POST', '/password-links/check', { token }),
  );
  const [password, setPassword] = useState('');
  const choose = useAction(async () => {
    await request('POST', '/password-links/use', { token, password });
    location.replace('/');
  }, 'inline');

  if (error) {
    return (
      <>
        <DoorwayHeading title="This link does not work" text={error.message} />
        <ButtonLink href="/sign-in/">Go to sign-in</ButtonLink>
      </>
    );
  }
  if (!link) return <Loading label="Checking the link…" />;
  return (
    <>
      {link.kind === 'invitation' ? (
        <DoorwayHeading title="Welcome to Watch and Learn" text="Choose a password to finish making your account." />
      ) : (
        <DoorwayHeading title="Choose a new password" text="You will be signed out everywhere else." />
      )}
      <Form className="card w-full space-y-4 p-6" onSubmit={() => choose.start()}>
        <ErrorNote message={choose.error?.message} />
        <TextField label="Email" autoComplete="username" readOnly value={link.email} onChange={() => undefined} />
        <NewPasswordField value={password} onChange={setPassword} />
        <Button type="submit" variant="primary" className="w-full" pending={choose.pending}>
          Set password and sign in
        </Button>
      </Form>
    </>
  );
}
