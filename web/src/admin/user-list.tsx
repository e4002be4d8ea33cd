import type { CreatedPasswordLink, User } from '@watch-and-learn/contracts';
import { UserPlus, UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { useMe } from '../shell/me.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { CheckField, TextField } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard } from '../ui/page.tsx';
import { PasswordLinkDialog } from './password-link-dialog.tsx';
import { UserMenu } from './user-menu.tsx';

export function UserList(): ReactNode {
  const me = useMe();
  const users = useList<User>('/users');
  const [inviting, setInviting] = useState(false);
  const [link, setLink] = useState<CreatedPasswordLink>();

  function onInvited(made: CreatedPasswordLink): void {
    setInviting(false);
    setLink(made);
    users.reload();
  }

  return (
    <>
      <TabIntro text="An invitation is a link with which someone chooses their password.">
        <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
          Invite someone
        </Button>
      </TabIntro>
      <ListCard list={users} empty={null}>
        {(user) => (
          <ItemRow
            icon={UserRound}
            title={user.email}
            badges={
              <>
                {user.id === me.id && <Badge label="You" />}
                {user.role === 'admin' && <Badge tone="accent" label="Administrator" />}
                {user.disabled && <Badge tone="bad" label="Disabled" />}
              </>
            }
            facts={[user.lastSignedInAt ? `Last signed in ${moment(user.lastSignedInAt)}` : 'Has not signed in yet']}
          >
            <UserMenu user={user} onChanged={users.reload} onLink={setLink} />
          </ItemRow>
        )}
      </ListCard>
      {inviting && <InviteDialog onInvited={onInvited} onClose={() => setInviting(false)} />}
      {link && <PasswordLinkDialog link={link} onClose={() => setLink(undefined)} />}
    </>
  );
}

function InviteDialog(props: { onInvited: (link: CreatedPasswordLink) => void; onClose: () => void }): ReactNode {
  const [email, setEmail] = useState('');
  const [admin, setAdmin] = useState(false);
  const role = admin ? 'admin' : 'user';
  return (
    <FormDialog
      title="Invite someone"
      description="They get browsers, routines and secrets of their own."
      submitLabel="Invite"
      onSubmit={() => create<CreatedPasswordLink>('/invitations', { email, role }).then(props.onInvited)}
      onClose={props.onClose}
    >
      <TextField label="Email" type="email" autoComplete="off" value={email} onChange={setEmail} />
      <CheckField label="Administrator" hint="Can manage and act for every user." checked={admin} onChange={setAdmin} />
    </FormDialog>
  );
}
