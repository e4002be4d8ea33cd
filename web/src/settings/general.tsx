import type { Preferences } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { recheckSignIn, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useMe } from '../shell/me.ts';
import { NewPasswordField } from '../sign-in/new-password-field.tsx';
import { Button } from '../ui/button.tsx';
import { CheckField, SelectField, TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Section } from '../ui/page.tsx';
import { ErrorNote, Loading } from '../ui/states.tsx';
import { changePreferences, usePreferences } from './preferences.ts';

export function General(): ReactNode {
  const preferences = usePreferences();
  return (
    <div className="grid items-start gap-6 md:grid-cols-2">
      <Section title="Your browsers">
        {preferences ? <BrowserForm saved={preferences} /> : <Loading label="Loading…" />}
      </Section>
      <Section title="Password">
        <PasswordForm />
      </Section>
    </div>
  );
}

function BrowserForm({ saved }: { saved: Preferences }): ReactNode {
  const [language, setLanguage] = useState(saved.language ?? 'en-US');
  const [timeZone, setTimeZone] = useState(saved.timeZone ?? 'UTC');
  const [askBeforeRiskyActions, setAsk] = useState(saved.askBeforeRiskyActions);
  const save = useAction(async () => {
    await changePreferences({ language, timeZone, askBeforeRiskyActions });
    toast('Saved.');
  }, 'inline');
  const zones = [...new Set([timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();

  return (
    <Form className="card space-y-4 p-4" onSubmit={() => save.start()}>
      <TextField
        label="Language"
        hint="A tag such as en-GB or de. Sites see it from your next session on."
        value={language}
        onChange={setLanguage}
      />
      <SelectField
        label="Time zone"
        value={timeZone}
        options={zones.map((zone) => [zone, zone.replaceAll('_', ' ')])}
        onChange={setTimeZone}
      />
      <CheckField
        label="Ask before the agent pays, deletes or sends"
        hint="Only when that is its own idea. Your routines and commands do not ask."
        checked={askBeforeRiskyActions}
        onChange={setAsk}
      />
      <ErrorNote message={save.error?.message} />
      <Button type="submit" variant="primary" pending={save.pending}>
        Save
      </Button>
    </Form>
  );
}

function PasswordForm(): ReactNode {
  const { email, hasPassword } = useMe();
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  const save = useAction(async () => {
    await request('PUT', '/me/password', { currentPassword: hasPassword ? current : undefined, password });
    setCurrent('');
    setPassword('');
    recheckSignIn();
    toast('Your password is set.');
  }, 'inline');

  return (
    <Form className="card space-y-4 p-4" onSubmit={() => save.start()}>
      <p className="text-[13px] leading-relaxed wrap-anywhere text-muted">
        {hasPassword
          ? 'Changing it signs you out everywhere else.'
          : `You have none yet. With one, you can sign in as ${email}.`}
      </p>
      <input hidden readOnly autoComplete="username" value={email} />
      {hasPassword && (
        <TextField
          label="Current password"
          type="password"
          autoComplete="current-password"
          value={current}
          onChange={setCurrent}
        />
      )}
      <NewPasswordField value={password} onChange={setPassword} />
      <ErrorNote message={save.error?.message} />
      <Button type="submit" pending={save.pending}>
        {hasPassword ? 'Change password' : 'Set password'}
      </Button>
    </Form>
  );
}
