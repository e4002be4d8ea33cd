import type { CreatedToken, Token } from '@watch-and-learn/contracts';
import { Ban, KeySquare, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create, path, request } from '../api/client.ts';
import { type PagedList, useList } from '../api/use-list.ts';
import { useMe } from '../shell/me.ts';
import { Button } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import { moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';
import { ShownOnceDialog } from '../ui/shown-once.tsx';

export function useTokens(userId: string): PagedList<Token> {
  return useList<Token>(path`/users/${userId}/tokens`);
}

export function TokenList({ userId, tokens }: { userId: string; tokens: PagedList<Token> }): ReactNode {
  return (
    <ListCard list={tokens} empty={<Nothing text="No tokens." />}>
      {({ id, name, createdAt, lastUsedAt }) => (
        <ItemRow
          icon={KeySquare}
          title={name}
          facts={[`Made ${moment(createdAt)}`, lastUsedAt ? `last used ${moment(lastUsedAt)}` : 'never used']}
        >
          <DeleteButton
            label="Revoke"
            icon={Ban}
            question={`Revoke “${name}”?`}
            consequence="Whatever uses it is cut off at once."
            onConfirm={() => request('DELETE', path`/users/${userId}/tokens/${id}`).then(tokens.reload)}
          />
        </ItemRow>
      )}
    </ListCard>
  );
}

export function OwnTokens(): ReactNode {
  const { id } = useMe();
  const tokens = useTokens(id);
  const [name, setName] = useState<string>();
  const [created, setCreated] = useState<CreatedToken>();

  async function make(): Promise<void> {
    setCreated(await create<CreatedToken>(path`/users/${id}/tokens`, { name }));
    setName(undefined);
    tokens.reload();
  }

  return (
    <>
      <TabIntro text="With a token, a script, the command line or an MCP client can do all that you can.">
        <Button variant="primary" icon={Plus} onClick={() => setName('')}>
          New token
        </Button>
      </TabIntro>
      <TokenList userId={id} tokens={tokens} />
      {name !== undefined && (
        <FormDialog
          title="New token"
          description="Name it after what will use it."
          submitLabel="Make token"
          onSubmit={make}
          onClose={() => setName(undefined)}
        >
          <TextField label="Name" placeholder="Weekly import" maxLength={100} value={name} onChange={setName} />
        </FormDialog>
      )}
      {created && (
        <ShownOnceDialog
          title={`Your token “${created.name}”`}
          description="Copy it now. It is not shown again."
          label="Token"
          value={created.token}
          onClose={() => setCreated(undefined)}
        />
      )}
    </>
  );
}
