import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** A message to start from: choosing it puts it in the message box. */
export function Suggestion({
  icon: Icon,
  text,
  onChoose,
}: {
  icon: LucideIcon;
  text: string;
  onChoose: (text: string) => void;
}): ReactNode {
  return (
    <button
      type="button"
      onClick={() => onChoose(text)}
      className="flex w-full gap-2.5 rounded-lg border px-3 py-2 text-left text-[13px] leading-5 transition-colors hover:border-line-strong hover:bg-canvas"
    >
      <Icon className="mt-0.5 text-muted" />
      <span className="line-clamp-2 wrap-anywhere">{text}</span>
    </button>
  );
}
