import { AuditAction, type AuditEntry } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { useList } from '../api/use-list.ts';
import { type Option, SelectField } from '../ui/field.tsx';
import { dotted, moment } from '../ui/format.ts';
import { ListCard, Nothing } from '../ui/page.tsx';
import { useAllUsers } from './use-all-users.ts';

/** `session.control_taken` reads as "Session: control taken", and so will an action from a later release. */
function inWords(action: string): string {
  return action.charAt(0).toUpperCase() + action.slice(1).replace('.', ': ').replaceAll('_', ' ');
}

export function AuditLog(): ReactNode {
  const users = useAllUsers();
  const [actorId, setActorId] = useState('');
  const [action, setAction] = useState('');
  const entries = useList<AuditEntry>('/admin/audit', { ...(actorId && { actorId }), ...(action && { action }) });

  function subjectOf({ subject, actorId: actor, details = {} }: AuditEntry): string {
    const named = subject === actor ? undefined : (users.find(({ id }) => id === subject)?.email ?? subject);
    const more = Object.entries(details).filter(([, value]) => value !== named);
    return dotted([named, ...more.map(([name, value]) => `${name}: ${value}`)]);
  }

  return (
    <>
      <div className="grid max-w-xl gap-3 sm:grid-cols-2">
        <SelectField
          label="Who"
          value={actorId}
          options={[['', 'Anyone'], ...users.map(({ id, email }): Option => [id, email])]}
          onChange={setActorId}
        />
        <SelectField
          label="What"
          value={action}
          options={[['', 'Anything'], ...AuditAction.options.map((name): Option => [name, inWords(name)])]}
          onChange={setAction}
        />
      </div>
      <ListCard list={entries} empty={<Nothing text="Nothing like that has happened." />}>
        {(entry) => (
          <div className="grid gap-x-4 gap-y-0.5 px-4 py-2.5 text-[13px] wrap-anywhere md:grid-cols-[10.5rem_14rem_1fr]">
            <time dateTime={entry.at} className="text-muted">
              {moment(entry.at)}
            </time>
            <p>
              {entry.actorEmail ?? 'Not signed in'}
              <span className="block text-xs text-muted">{entry.address}</span>
            </p>
            <p>
              <span className="font-medium">{inWords(entry.action)}</span>
              <span className="block text-xs text-muted">{subjectOf(entry)}</span>
            </p>
          </div>
        )}
      </ListCard>
    </>
  );
}
