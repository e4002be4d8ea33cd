'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { apiPrefix } from '../api/client.ts';
import { Logo } from '../shell/logo.tsx';
import { Nothing, Page, PageHeader, Section } from '../ui/page.tsx';
import { ErrorState, Loading } from '../ui/states.tsx';
import { type OpenApi, operationsByTag } from './openapi.ts';
import { Fold, OperationView } from './operation-view.tsx';
import { Member, Prose } from './schema-view.tsx';

export function ReferencePage(): ReactNode {
  const { data: document, error, mutate } = useSWR<OpenApi, Error>('/openapi.json', { revalidateOnFocus: false });
  return (
    <main>
      <Page>
        <Link href="/" className="flex w-fit items-center gap-2.5 rounded-lg text-[15px] font-semibold tracking-tight">
          <Logo size={28} />
          Watch and Learn
        </Link>
        <PageHeader title="API reference" text={`Every route under ${apiPrefix}, as this installation serves it.`}>
          <a href={`${apiPrefix}/openapi.json`} className="link underline">
            openapi.json
          </a>
        </PageHeader>
        {document && <Reference document={document} />}
        {!document && error && (
          <ErrorState title="The reference did not load" error={error} onRetry={() => void mutate()} />
        )}
        {!document && !error && <Loading label="Loading…" />}
      </Page>
    </main>
  );
}

function Reference({ document }: { document: OpenApi }): ReactNode {
  const [search, setSearch] = useState('');
  const groups = operationsByTag(document, search);
  const schemas = Object.entries(document.components.schemas).sort(([one], [other]) => one.localeCompare(other));
  return (
    <>
      <Prose text={document.info.description} />
      <input
        type="search"
        aria-label="Search the routes"
        placeholder="Search the routes"
        className="field"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      {groups.length === 0 && <Nothing text="No route fits." />}
      {groups.map(([tag, operations]) => (
        <Section key={tag} title={tag}>
          <div className="card divide-y overflow-hidden">
            {operations.map((operation) => (
              <OperationView key={operation.operationId} operation={operation} />
            ))}
          </div>
        </Section>
      ))}
      <Section title="Schemas">
        <div className="card divide-y overflow-hidden">
          {schemas.map(([name, { description, ...schema }]) => (
            <Fold
              key={name}
              id={name}
              title={
                <>
                  <code className="font-mono text-[13px] font-medium">{name}</code>
                  <span className="text-[13px] text-muted">{description?.replaceAll('`', '')}</span>
                </>
              }
            >
              <Member schema={schema} />
            </Fold>
          ))}
        </div>
      </Section>
    </>
  );
}
