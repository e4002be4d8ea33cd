import type { Profile } from '@watch-and-learn/contracts';
import { Fingerprint, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useNewSession } from '../sessions/new-session.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { ConfirmDialog, FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import { count, moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';
import { changePreferences, usePreferences } from './preferences.ts';
import { useProfiles } from './use-profiles.ts';

export function Profiles(): ReactNode {
  const profiles = useProfiles();
  const newSession = useNewSession();
  const [name, setName] = useState<string>();
  return (
    <>
      <TabIntro text="A profile keeps your sign-ins, encrypted, from one session to the next. New sessions start from the default one.">
        <Button variant="primary" icon={Plus} onClick={() => setName('')}>
          New profile
        </Button>
      </TabIntro>
      <ListCard list={profiles} empty={<Nothing text="No profiles, so every session starts signed out." />}>
        {(profile) => <ProfileRow profile={profile} onChanged={profiles.reload} />}
      </ListCard>
      {name !== undefined && (
        <FormDialog
          title="New profile"
          description="A browser opens. Sign in to your sites there, and the profile keeps that."
          submitLabel="Open a browser"
          onSubmit={async () => newSession.start(name)}
          onClose={() => setName(undefined)}
        >
          <TextField label="Name" placeholder="Work" maxLength={100} value={name} onChange={setName} />
        </FormDialog>
      )}
    </>
  );
}

function ProfileRow({ profile, onChanged }: { profile: Profile; onChanged: () => void }): ReactNode {
  const { name, sites, savedAt } = profile;
  const isDefault = usePreferences()?.defaultProfile?.toLowerCase() === name.toLowerCase();
  const newSession = useNewSession();
  const toggleDefault = useAction(() => changePreferences({ defaultProfile: isDefault ? null : name }));
  const [forgetting, setForgetting] = useState<string>();

  async function remove(): Promise<void> {
    await request('DELETE', path`/profiles/${name}`);
    onChanged();
  }

  return (
    <>
      <ItemRow
        icon={Fingerprint}
        title={name}
        badges={isDefault && <Badge tone="accent" label="Default" />}
        facts={[count(sites.length, 'site'), savedAt && `saved ${moment(savedAt)}`]}
      >
        <Button variant="quiet" size="small" pending={newSession.pending} onClick={() => newSession.start(name)}>
          Open a browser
        </Button>
        <Button variant="quiet" size="small" pending={toggleDefault.pending} onClick={() => toggleDefault.start()}>
          {isDefault ? 'Unset default' : 'Make default'}
        </Button>
        <DeleteButton
          label="Delete"
          question={`Delete “${name}”?`}
          consequence="You will have to sign in to its sites again."
          onConfirm={remove}
        />
      </ItemRow>
      <div className="flex flex-wrap gap-1.5 px-4 pb-3 empty:hidden sm:pl-17.5">
        {sites.map(({ site, incomplete }) => (
          <Chip
            key={site}
            label={incomplete ? `${site} (in part)` : site}
            removeLabel={`Forget ${site}`}
            onRemove={() => setForgetting(site)}
          />
        ))}
      </div>
      {forgetting && (
        <ConfirmDialog
          title={`Forget ${forgetting}?`}
          description={`Later sessions with “${name}” start signed out there.`}
          confirmLabel="Forget"
          onConfirm={() => request('DELETE', path`/profiles/${name}/sites/${forgetting}`).then(onChanged)}
          onClose={() => setForgetting(undefined)}
        />
      )}
    </>
  );
}
