'use client';

import { isRunOver, type Run } from '@watch-and-learn/contracts';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { FeedBatchLinks } from '../batches/batch-links.tsx';
import { Reply } from '../chat/reply.tsx';
import { batchAddress, routineAddress, sessionAddress } from '../shell/addresses.ts';
import { ItemPage } from '../shell/item-page.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { dotted, duration, moment } from '../ui/format.ts';
import { ItemHeader, Page, Section } from '../ui/page.tsx';
import { DeleteRunButton } from './delete-run.tsx';
import { ExpectedAndSeen } from './expected-and-seen.tsx';
import { momentsOf, troubleOf } from './moments.ts';
import { originOf } from './run-facts.ts';
import { RunOutputs } from './run-outputs.tsx';
import { RunStatusBadge } from './run-status.tsx';
import { RunTimeline } from './run-timeline.tsx';

export function RunPage(): ReactNode {
  return (
    <ItemPage<Run> noun="run" isChanging={(run) => !isRunOver(run)}>
      {(run) => <RunDetails run={run} />}
    </ItemPage>
  );
}

function RunDetails({ run }: { run: Run }): ReactNode {
  const router = useRouter();
  const trouble = troubleOf(run);
  const back = run.batchId ? batchAddress(run.batchId) : '/runs/';
  const over = isRunOver(run);
  return (
    <Page>
      <ItemHeader
        back={{ href: back, label: run.batchId ? 'Its batch' : 'History' }}
        title={<span className="line-clamp-4">{run.text}</span>}
        facts={
          <>
            <RunStatusBadge status={run.status} />
            {dotted([originOf(run), run.routine && `version ${run.routine.version}`, moment(run.createdAt)])}
          </>
        }
      >
        {run.routine && <ButtonLink href={routineAddress(run.routine.id)}>Open routine</ButtonLink>}
        <ButtonLink variant={over ? 'secondary' : 'primary'} href={sessionAddress(run.sessionId)}>
          {over ? 'Open session' : run.status === 'waiting' ? 'Help it on' : 'Watch live'}
        </ButtonLink>
        {over && <DeleteRunButton runId={run.id} onDeleted={() => router.replace(back)} />}
      </ItemHeader>
      <Figures run={run} />
      {(run.message || Object.keys(run.outputs).length > 0) && (
        <Section title={over ? 'Result' : 'It says'}>
          <div className="card space-y-3 p-4">
            {run.message && <Reply text={run.message} byModel={run.usage.modelCalls > 0} />}
            <RunOutputs outputs={run.outputs} />
            <FeedBatchLinks run={run} />
          </div>
        </Section>
      )}
      {trouble && (
        <Section title="What went wrong">
          <ExpectedAndSeen step={trouble} use={run.routine} />
        </Section>
      )}
      <Section title="Timeline">
        <RunTimeline moments={momentsOf(run)} startedAt={run.createdAt} />
      </Section>
    </Page>
  );
}

function Figures({ run: { createdAt, finishedAt, steps, usage } }: { run: Run }): ReactNode {
  const figures = {
    Time: finishedAt ? duration(createdAt, finishedAt) : 'Not over yet',
    Steps: steps.length,
    'Model calls': usage.modelCalls,
    'Tokens in': usage.inputTokens,
    'Tokens out': usage.outputTokens,
  };
  return (
    <dl title={usage.model} className="card grid grid-cols-3 gap-4 px-4 py-3 sm:grid-cols-5">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="mt-0.5 text-base font-semibold tabular-nums">{value.toLocaleString('en')}</dd>
        </div>
      ))}
    </dl>
  );
}
