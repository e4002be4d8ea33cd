import type { CreatedPasswordLink, EditUserRequest, HandedOver, User } from '@watch-and-learn/contracts';
import { Ban, Check, KeySquare, Link, ShieldCheck, Trash2, Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { TokenList, useTokens } from '../settings/tokens.tsx';
import { useMe } from '../shell/me.ts';
import { ActionMenu, type MenuAction } from '../ui/action-menu.tsx';
import { ConfirmDialog, Dialog, FormDialog } from '../ui/dialog.tsx';
import { type Option, SelectField } from '../ui/field.tsx';
import { count } from '../ui/format.ts';
import { useAllUsers } from './use-all-users.ts';

interface UserMenuProps {
  user: User;
  onChanged: () => void;
  onLink: (link: CreatedPasswordLink) => void;
}

export function UserMenu({ user, onChanged, onLink }: UserMenuProps): ReactNode {
  const isMe = useMe().id === user.id;
  const [dialog, setDialog] = useState<'tokens' | 'hand-over' | 'disable' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const route = path`/users/${user.id}`;
  const change = (fields: EditUserRequest): Promise<void> => request('PATCH', route, fields).then(onChanged);
  const changeNow = useAction(change);
  const makeLink = useAction(() => create<CreatedPasswordLink>(`${route}/password-reset`).then(onLink));
  const isAdmin = user.role === 'admin';

  const actions: (MenuAction | false)[] = [
    !user.disabled && { label: 'Make a reset link', icon: Link, act: () => makeLink.start() },
    { label: 'API tokens…', icon: KeySquare, act: () => setDialog('tokens') },
    { label: 'Hand routines over…', icon: Workflow, act: () => setDialog('hand-over') },
    !isMe && {
      label: isAdmin ? 'Make an ordinary user' : 'Make an administrator',
      icon: ShieldCheck,
      act: () => changeNow.start({ role: isAdmin ? 'user' : 'admin' }),
    },
    !isMe &&
      (user.disabled
        ? { label: 'Enable', icon: Check, act: () => changeNow.start({ disabled: false }) }
        : { label: 'Disable…', icon: Ban, act: () => setDialog('disable') }),
    !isMe && { label: 'Delete…', icon: Trash2, act: () => setDialog('delete') },
  ];

  return (
    <>
      <ActionMenu label={`Manage ${user.email}`} actions={actions} />
      {dialog === 'tokens' && <TokensDialog user={user} onClose={close} />}
      {dialog === 'hand-over' && <HandOverDialog user={user} onClose={close} />}
      {dialog === 'disable' && (
        <ConfirmDialog
          title={`Disable ${user.email}?`}
          description="They are signed out, and their sessions and runs end. Their data is kept."
          confirmLabel="Disable"
          onConfirm={() => change({ disabled: true })}
          onClose={close}
        />
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={`Delete ${user.email}?`}
          description="Their routines, history, secrets and profiles are erased for good. Hand their routines over first to keep them."
          confirmLabel="Delete user"
          onConfirm={() => request('DELETE', route).then(onChanged)}
          onClose={close}
        />
      )}
    </>
  );
}

function TokensDialog({ user, onClose }: { user: User; onClose: () => void }): ReactNode {
  return (
    <Dialog title="API tokens" description={user.email} onClose={onClose}>
      <TokenList userId={user.id} tokens={useTokens(user.id)} />
    </Dialog>
  );
}

function HandOverDialog({ user, onClose }: { user: User; onClose: () => void }): ReactNode {
  const others = useAllUsers().filter(({ id, disabled }) => id !== user.id && !disabled);
  const [toUserId, setToUserId] = useState('');

  async function handOver(): Promise<void> {
    if (!toUserId) throw new Error('Choose who gets them.');
    const { routines } = await request<HandedOver>('POST', path`/users/${user.id}/hand-over`, { toUserId });
    toast(`Handed over ${count(routines, 'routine')}.`);
    onClose();
  }

  return (
    <FormDialog
      title="Hand routines over"
      description={`All routines of ${user.email}, private ones too, get a new owner. Secrets and sign-ins do not move.`}
      submitLabel="Hand over"
      onSubmit={handOver}
      onClose={onClose}
    >
      <SelectField
        label="New owner"
        value={toUserId}
        options={[['', 'Choose someone'], ...others.map(({ id, email }): Option => [id, email])]}
        onChange={setToUserId}
      />
    </FormDialog>
  );
}
