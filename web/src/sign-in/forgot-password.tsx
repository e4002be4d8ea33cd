import { type ReactNode, useState } from 'react';
import { request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { DoorwayHeading } from './doorway.tsx';

interface ForgotPasswordProps {
  email: string;
  byMail: boolean;
  onBack: () => void;
}

export function ForgotPassword({ email: typed, byMail, onBack }: ForgotPasswordProps): ReactNode {
  const [email, setEmail] = useState(typed);
  const [sent, setSent] = useState(false);
  const send = useAction(() => request('POST', '/sign-in/forgot', { email }).then(() => setSent(true)), 'inline');
  const text = byMail
    ? 'We will mail you a link with which to choose a new one.'
    : 'This installation sends no mail. Ask an administrator for a reset link.';

  return (
    <>
      <DoorwayHeading
        title={sent ? 'Check your mail' : 'Reset your password'}
        text={sent ? `If ${email} has an account, a link is on its way.` : text}
      />
      {byMail && !sent && (
        <Form className="card mb-5 w-full space-y-4 p-6" onSubmit={() => send.start()}>
          <ErrorNote message={send.error?.message} />
          <TextField label="Email" type="email" autoComplete="username" autoFocus value={email} onChange={setEmail} />
          <Button type="submit" variant="primary" className="w-full" pending={send.pending}>
            Send the link
          </Button>
        </Form>
      )}
      <button type="button" className="link text-[13px]" onClick={onBack}>
        Back to sign-in
      </button>
    </>
  );
}
