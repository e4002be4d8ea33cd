'use client';

import type { ReactNode } from 'react';
import { ErrorState } from '../ui/states.tsx';

export default function PageError({ error }: { error: Error }): ReactNode {
  return (
    <main className="grid h-dvh">
      <ErrorState title="This page stopped working" error={error} onRetry={() => location.reload()} />
    </main>
  );
}
