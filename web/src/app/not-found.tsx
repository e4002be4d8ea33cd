import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button.tsx';
import { EmptyState } from '../ui/states.tsx';

export default function NotFound(): ReactNode {
  return (
    <main className="grid h-dvh">
      <EmptyState icon={Compass} title="There is no such page" text="The address may be mistyped or out of date.">
        <ButtonLink href="/">Go home</ButtonLink>
      </EmptyState>
    </main>
  );
}
