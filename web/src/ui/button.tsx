import { clsx } from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import { Tooltip } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

const variants = {
  primary: 'bg-accent text-white shadow-xs hover:bg-accent-hover',
  secondary: 'border border-line-strong/70 bg-surface text-ink shadow-xs hover:bg-sunken',
  quiet: 'text-muted hover:bg-ink/6 hover:text-ink',
  danger: 'bg-danger text-white shadow-xs hover:bg-danger/90',
};

const sizes = {
  small: 'h-8 gap-1.5 px-2.5 text-[13px]',
  medium: 'h-9 gap-2 px-3.5',
  large: 'h-11 gap-2 px-5 text-[15px]',
  square: 'size-8',
};

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  className?: string;
}

function classesOf({ variant = 'secondary', size = 'medium', className }: Look): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center rounded-lg font-medium whitespace-nowrap transition-colors',
    'disabled:pointer-events-none disabled:opacity-45 aria-disabled:opacity-45',
    'aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent-ink',
    variants[variant],
    sizes[size],
    className,
  );
}

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx('motion-safe:animate-spin', className)} />;
}

type ButtonProps = ComponentProps<'button'> & Look & { icon?: LucideIcon; pending?: boolean };

export function Button({ variant, size, className, icon: Icon, pending, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" aria-busy={pending} className={classesOf({ variant, size, className })} {...rest}>
      {pending ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...rest }: ComponentProps<typeof Link> & Look): ReactNode {
  return <Link className={classesOf({ variant, size, className })} {...rest} />;
}

/** Not a `ButtonLink`, which would fetch the file ahead of a click. */
export function DownloadLink({ variant, size, className, ...rest }: ComponentProps<'a'> & Look): ReactNode {
  return <a download className={classesOf({ variant, size, className })} {...rest} />;
}

export function Hint(props: { text: string; side?: 'right' | 'bottom'; children: ReactNode }): ReactNode {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{props.children}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          side={props.side}
          sideOffset={6}
          className="z-60 rounded-md bg-ink px-2 py-1 text-xs text-canvas"
        >
          {props.text}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Hint text={label}>
      <Button variant="quiet" size="square" aria-label={label} {...rest} />
    </Hint>
  );
}
