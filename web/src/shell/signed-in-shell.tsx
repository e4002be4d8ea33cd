'use client';

import type { Me } from '@watch-and-learn/contracts';
import { type ReactNode, useEffect } from 'react';
import useSWR from 'swr';
import { isRefusal, path } from '../api/client.ts';
import { ErrorState, Loading } from '../ui/states.tsx';
import { MeContext } from './me.ts';
import { Sidebar } from './sidebar.tsx';

export function SignedInShell({ children }: { children: ReactNode }): ReactNode {
  const { data: me, error, mutate } = useSWR<Me, Error>('/me');
  const disabled = isRefusal(error, 'account_disabled');
  const signedOut = disabled || isRefusal(error, 'unauthenticated');

  useEffect(() => {
    if (!signedOut) return;
    if (disabled) return location.replace('/sign-in/?error=account_disabled');
    const here = location.pathname + location.search;
    location.replace(here === '/' ? '/sign-in/' : path`/sign-in/?next=${here}`);
  }, [signedOut, disabled]);

  if (!me) {
    return (
      <main className="grid h-dvh">
        {error && !signedOut ? (
          <ErrorState title="No connection" error={error} onRetry={() => void mutate()} />
        ) : (
          <Loading label="Loading…" />
        )}
      </main>
    );
  }
  return (
    <MeContext value={me}>
      <a href="#content" className="card fixed top-2 left-2 z-50 px-3 py-2 not-focus:sr-only">
        Skip to content
      </a>
      <div className="flex h-dvh flex-col md:flex-row">
        <Sidebar />
        <main id="content" className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto">
          {children}
        </main>
      </div>
    </MeContext>
  );
}
