import type { SavedSecret } from '@watch-and-learn/contracts';
import { KeyRound, Plus, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create, path, request } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';

const kinds: Record<string, string> = { password: 'Password', totp: 'One-time codes', other: 'Other secret' };

export function Secrets(): ReactNode {
  const secrets = useList<SavedSecret>('/secrets');
  const [editing, setEditing] = useState<SavedSecret | 'new'>();

  function close(): void {
    setEditing(undefined);
    secrets.reload();
  }

  return (
    <>
      <TabIntro text="Each is encrypted, and typed only on its own site. The agent uses one by its name and never sees it.">
        <Button variant="primary" icon={Plus} onClick={() => setEditing('new')}>
          New secret
        </Button>
      </TabIntro>
      <ListCard list={secrets} empty={<Nothing text="No secrets. You can also save one when you teach a sign-in." />}>
        {(secret) => (
          <ItemRow
            icon={KeyRound}
            title={secret.name}
            badges={secret.locked && <Badge tone="warn" icon={TriangleAlert} label="Its encryption key is missing" />}
            facts={[secret.origin, kinds[secret.kind] ?? secret.kind, moment(secret.updatedAt)]}
          >
            <Button variant="quiet" size="small" onClick={() => setEditing(secret)}>
              Replace
            </Button>
            <DeleteButton
              label="Delete"
              question={`Delete “${secret.name}”?`}
              consequence={`Runs on ${secret.origin} will ask you for it.`}
              onConfirm={() => request('DELETE', path`/secrets/${secret.id}`).then(secrets.reload)}
            />
          </ItemRow>
        )}
      </ListCard>
      {editing === 'new' && <NewSecretDialog onClose={close} />}
      {typeof editing === 'object' && <ReplaceDialog secret={editing} onClose={close} />}
    </>
  );
}

function ValueField({ kind, ...field }: { kind: string; value: string; onChange: (value: string) => void }): ReactNode {
  const hint =
    kind === 'totp' ? 'The setup key that the site shows beside its QR code, or the otpauth:// address.' : '';
  return <TextField label="Value" hint={hint} type="password" autoComplete="new-password" {...field} />;
}

function NewSecretDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [draft, setDraft] = useState({ name: '', origin: '', kind: 'password', value: '' });
  const field = (name: keyof typeof draft): { value: string; onChange: (value: string) => void } => ({
    value: draft[name],
    onChange: (value) => setDraft({ ...draft, [name]: value }),
  });
  const site = draft.origin.trim();
  const origin = site.includes('://') ? site : `https://${site}`;

  return (
    <FormDialog
      title="New secret"
      description="Once it is saved, nobody can read it here, not even you."
      submitLabel="Save secret"
      onSubmit={() => create('/secrets', { ...draft, origin }).then(onClose)}
      onClose={onClose}
    >
      <TextField label="Site" placeholder="https://wiki.example.com" autoComplete="off" {...field('origin')} />
      <SelectField label="Kind" options={Object.entries(kinds)} {...field('kind')} />
      <TextField label="Name" hint="One word, such as password." autoComplete="off" {...field('name')} />
      <ValueField kind={draft.kind} {...field('value')} />
    </FormDialog>
  );
}

function ReplaceDialog({ secret, onClose }: { secret: SavedSecret; onClose: () => void }): ReactNode {
  const [value, setValue] = useState('');
  return (
    <FormDialog
      title={`Replace “${secret.name}”`}
      description={`It is typed only on ${secret.origin}.`}
      submitLabel="Save secret"
      onSubmit={() => request('PUT', path`/secrets/${secret.id}`, { value }).then(onClose)}
      onClose={onClose}
    >
      <ValueField kind={secret.kind} value={value} onChange={setValue} />
    </FormDialog>
  );
}
