import type { CreatedPasswordLink, EditUserRequest, HandedOver, User } from '@watch-and-learn/contracts';
import { Ellipsis } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { TokenList, useTokens } from '../settings/tokens.tsx';
import { useMe } from '../shell/me.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog, Dialog, FormDialog } from '../ui/dialog.tsx';
import { SelectField } from '../ui/field.tsx';
import { count } from '../ui/format.ts';
import { menuItem, menuPanel } from '../ui/menu.ts';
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

  const item = (label: string, onSelect: () => void): ReactNode => (
    <Menu.Item className={menuItem} onSelect={onSelect}>
      {label}
    </Menu.Item>
  );

  return (
    <>
      <Menu.Root modal={false}>
        <Menu.Trigger asChild>
          <Button variant="quiet" size="square" icon={Ellipsis} aria-label={`Manage ${user.email}`} />
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Content align="end" sideOffset={4} collisionPadding={10} className={menuPanel}>
            {!user.disabled && item('Make a reset link', () => makeLink.start())}
            {item('API tokens…', () => setDialog('tokens'))}
            {item('Hand routines over…', () => setDialog('hand-over'))}
            {!isMe && (
              <>
                {item(isAdmin ? 'Make an ordinary user' : 'Make an administrator', () =>
                  changeNow.start({ role: isAdmin ? 'user' : 'admin' }),
                )}
                <Menu.Separator className="my-1.5 border-t" />
                {user.disabled
                  ? item('Enable', () => changeNow.start({ disabled: false }))
                  : item('Disable…', () => setDialog('disable'))}
                {item('Delete…', () => setDialog('delete'))}
              </>
            )}
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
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
        options={[['', 'Choose someone'], ...others.map(({ id, email }): [string, string] => [id, email])]}
        onChange={setToUserId}
      />
    </FormDialog>
  );
}
