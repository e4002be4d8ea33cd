import type { CreatedWebhook, Delivery, Webhook, WebhookEventType } from '@watch-and-learn/contracts';
import { Check, Clock, Plus, TriangleAlert, Webhook as WebhookIcon, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useList } from '../api/use-list.ts';
import { Badge, type BadgeLook, EnumBadge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { CheckField, TextField } from '../ui/field.tsx';
import { count, dotted, moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { TabIntro } from '../ui/page-tabs.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';
import { ShownOnceDialog } from '../ui/shown-once.tsx';

const eventNames: Record<WebhookEventType, string> = {
  'run.finished': 'A run finishes',
  'run.waiting': 'A run waits for you',
  'batch.at_rest': 'A batch ends or pauses',
  'schedule.not_started': 'A schedule could not start',
};
const eventTypes = Object.keys(eventNames) as WebhookEventType[];

const looks: Record<string, BadgeLook> = {
  pending: { label: 'Not delivered yet', tone: 'warn', icon: Clock },
  delivered: { label: 'Delivered', tone: 'good', icon: Check },
  failed: { label: 'Failed', tone: 'bad', icon: X },
};

export function Webhooks(): ReactNode {
  const webhooks = useList<Webhook>('/webhooks');
  const [adding, setAdding] = useState(false);
  const [secret, setSecret] = useState<string>();

  function showSecret(created: CreatedWebhook): void {
    setAdding(false);
    setSecret(created.secret);
    webhooks.reload();
  }

  return (
    <>
      <TabIntro text="Each address gets a signed message when a run of yours finishes or waits, so that another system can act on it.">
        <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          New webhook
        </Button>
      </TabIntro>
      <ListCard list={webhooks} empty={<Nothing text="No webhooks." />}>
        {(webhook) => <WebhookRow webhook={webhook} onChanged={webhooks.reload} />}
      </ListCard>
      {adding && <NewWebhookDialog onCreated={showSecret} onClose={() => setAdding(false)} />}
      {secret && (
        <ShownOnceDialog
          title="Its signing secret"
          description="The receiver checks each message with it, by any Standard Webhooks library. Copy it now. It is not shown again."
          label="Signing secret"
          value={secret}
          onClose={() => setSecret(undefined)}
        />
      )}
    </>
  );
}

function WebhookRow({ webhook, onChanged }: { webhook: Webhook; onChanged: () => void }): ReactNode {
  const { url, events, enabled, locked, latest } = webhook;
  const [showing, setShowing] = useState(false);
  const route = path`/webhooks/${webhook.id}`;
  const toggle = useAction(() => request('PATCH', route, { enabled: !enabled }).then(onChanged));
  const test = useAction(async () => {
    const { error, responseStatus } = await create<Delivery>(`${route}/test`);
    if (error) toast.error(`The test was not delivered. ${error}`);
    else toast(`The test was delivered, and answered with ${responseStatus}.`);
    onChanged();
  });
  const badges = (
    <>
      {!enabled && <Badge label="Off" />}
      {locked && <Badge tone="warn" icon={TriangleAlert} label="Its encryption key is missing" />}
      {latest && <EnumBadge value={latest.status} looks={looks} />}
    </>
  );
  return (
    <ItemRow
      icon={WebhookIcon}
      title={url}
      badges={badges}
      facts={[events.join(', '), latest ? latest.error : 'nothing sent yet']}
    >
      <Button variant="quiet" size="small" pending={test.pending} onClick={() => test.start()}>
        Send a test
      </Button>
      <Button variant="quiet" size="small" onClick={() => setShowing(true)}>
        Deliveries
      </Button>
      <Button variant="quiet" size="small" pending={toggle.pending} onClick={() => toggle.start()}>
        {enabled ? 'Turn off' : 'Turn on'}
      </Button>
      <DeleteButton
        label="Delete"
        question="Delete this webhook?"
        consequence={`Nothing more is sent to ${url}.`}
        onConfirm={() => request('DELETE', route).then(onChanged)}
      />
      {showing && <DeliveriesDialog webhook={webhook} onClose={() => setShowing(false)} />}
    </ItemRow>
  );
}

function NewWebhookDialog(props: { onCreated: (webhook: CreatedWebhook) => void; onClose: () => void }): ReactNode {
  const [url, setUrl] = useState('');
  const [events, setEvents] = useState(eventTypes);

  async function add(): Promise<void> {
    if (events.length === 0) throw new Error('Choose at least one thing to be told of.');
    props.onCreated(await create<CreatedWebhook>('/webhooks', { url, events }));
  }

  return (
    <FormDialog
      title="New webhook"
      description="It can reach the same addresses as your browsers."
      submitLabel="Add webhook"
      onSubmit={add}
      onClose={props.onClose}
    >
      <TextField
        label="Address"
        type="url"
        placeholder="https://example.com/hooks/runs"
        value={url}
        onChange={setUrl}
      />
      <fieldset className="space-y-2">
        <legend className="mb-2 font-medium">Send a message when</legend>
        {eventTypes.map((type) => (
          <CheckField
            key={type}
            label={eventNames[type]}
            checked={events.includes(type)}
            onChange={(checked) => setEvents(checked ? [...events, type] : events.filter((each) => each !== type))}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}

function DeliveriesDialog({ webhook, onClose }: { webhook: Webhook; onClose: () => void }): ReactNode {
  const deliveries = useList<Delivery>(path`/webhooks/${webhook.id}/deliveries`, { limit: '10' });
  return (
    <Dialog title="Latest deliveries" description={webhook.url} onClose={onClose}>
      <ListCard list={deliveries} empty={<Nothing text="Nothing has been sent lately. Send a test to try it." />}>
        {({ type, status, attempts, error, createdAt, nextAttemptAt }) => (
          <div className="flex items-center gap-3 px-4 py-2.5 text-[13px]">
            <div className="min-w-0 flex-1">
              {type}
              <p className="text-xs wrap-anywhere text-muted">
                {dotted([
                  moment(createdAt),
                  count(attempts, 'attempt'),
                  error,
                  nextAttemptAt && `Again at ${moment(nextAttemptAt)}`,
                ])}
              </p>
            </div>
            <EnumBadge value={status} looks={looks} />
          </div>
        )}
      </ListCard>
    </Dialog>
  );
}
