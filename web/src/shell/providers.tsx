'use client';

import { ThemeProvider, useTheme } from 'next-themes';
import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import { Toaster } from 'sonner';
import { SWRConfig, type SWRConfiguration } from 'swr';
import { get, Refusal } from '../api/client.ts';

const fetching: SWRConfiguration = {
  fetcher: get,
  dedupingInterval: 0,
  errorRetryInterval: 1_000,
  shouldRetryOnError: (error) => !(error instanceof Refusal) || error.problem.status >= 500,
};

export function Providers({ children }: { children: ReactNode }): ReactNode {
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange>
      <SWRConfig value={fetching}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
      </SWRConfig>
      <Toasts />
    </ThemeProvider>
  );
}

function Toasts(): ReactNode {
  const { resolvedTheme } = useTheme();
  return (
    <Toaster
      position="top-center"
      closeButton
      theme={resolvedTheme === 'dark' ? 'dark' : 'light'}
      style={{ fontFamily: 'inherit' }}
    />
  );
}
