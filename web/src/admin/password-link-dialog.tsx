import type { CreatedPasswordLink } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { moment } from '../ui/format.ts';
import { ShownOnceDialog } from '../ui/shown-once.tsx';

const delivery: Record<string, string> = {
  sent: 'It has been mailed to them.',
  failed: 'The mail could not be sent, so pass this link on yourself.',
};

export function PasswordLinkDialog({ link, onClose }: { link: CreatedPasswordLink; onClose: () => void }): ReactNode {
  return (
    <ShownOnceDialog
      title={`${link.kind === 'invitation' ? 'Invitation' : 'Reset link'} for ${link.email}`}
      description={`${delivery[link.mail] ?? 'Pass this link on to them.'} It works once, until ${moment(link.expiresAt)}.`}
      label="Link"
      value={link.url}
      onClose={onClose}
    />
  );
}
