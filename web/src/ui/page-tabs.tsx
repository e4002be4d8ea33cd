import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ComponentType, ReactNode } from 'react';

export interface PageTab {
  name: string;
  label: string;
  Content: ComponentType;
}

/** Parts of a page, each with an address of its own. */
export function PageTabs({ label, tabs }: { label: string; tabs: [PageTab, ...PageTab[]] }): ReactNode {
  const chosen = useSearchParams().get('tab');
  const current = tabs.find(({ name }) => name === chosen) ?? tabs[0];
  return (
    <>
      <nav aria-label={label} className="flex gap-5 overflow-x-auto border-b">
        {tabs.map((tab) => (
          <Link
            key={tab.name}
            href={`?tab=${tab.name}`}
            aria-current={tab === current ? 'page' : undefined}
            className="border-b-2 border-transparent py-2 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {tab.label}
          </Link>
        ))}
      </nav>
      <current.Content />
    </>
  );
}

export function TabIntro({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-9 flex-wrap items-center justify-between gap-x-6 gap-y-3">
      <p className="max-w-2xl flex-1 basis-64 leading-relaxed text-muted">{text}</p>
      {children}
    </div>
  );
}
