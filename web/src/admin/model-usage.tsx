import type { UserUsage } from '@watch-and-learn/contracts';
import { Sparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useList } from '../api/use-list.ts';
import { count } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';

const periods = { '1': 'Today', '7': 'Last 7 days', '30': 'Last 30 days', '365': 'Last 365 days' };

export function ModelUsage(): ReactNode {
  const [days, setDays] = useState('30');
  const usage = useList<UserUsage>('/admin/usage', { days });
  const items = usage.items
    ?.map((user) => ({ ...user, id: user.userId, tokens: user.inputTokens + user.outputTokens }))
    .toSorted((one, other) => other.tokens - one.tokens);

  return (
    <>
      <TabIntro text="Only the agent calls the model. Days are counted in UTC.">
        <select
          aria-label="Period"
          className="field w-auto"
          value={days}
          onChange={(event) => setDays(event.target.value)}
        >
          {Object.entries(periods).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </TabIntro>
      <ListCard list={{ ...usage, items }} empty={<Nothing text="Nobody used the model in this period." />}>
        {({ email, modelCalls, inputTokens, outputTokens, tokens }) => (
          <ItemRow
            icon={Sparkles}
            title={email}
            facts={[
              count(modelCalls, 'call'),
              `${count(inputTokens, 'token')} in`,
              `${count(outputTokens, 'token')} out`,
            ]}
          >
            <span className="font-medium tabular-nums">{count(tokens, 'token')}</span>
          </ItemRow>
        )}
      </ListCard>
    </>
  );
}
