import { type ReactNode, Suspense } from 'react';
import { Logo } from '../shell/logo.tsx';

/** The frame of every page that needs no sign-in. */
export function Doorway({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center bg-radial-[at_50%_0%] from-accent-soft to-canvas to-65% p-4">
      <div className="flex w-full max-w-sm flex-col items-center">
        <Logo size={48} />
        <Suspense>{children}</Suspense>
      </div>
    </main>
  );
}

export function DoorwayHeading({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <>
      <h1 className="mt-5 text-center text-2xl font-semibold tracking-tight">{title}</h1>
      <p className="mt-1.5 mb-7 text-center text-pretty wrap-anywhere text-muted">{text}</p>
    </>
  );
}
