import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions } from './dialog.tsx';

interface ShownOnceProps {
  title: string;
  description: string;
  label: string;
  value: string;
  onClose: () => void;
}

/** A token or link that the service cannot show again. */
export function ShownOnceDialog({ label, value, ...dialog }: ShownOnceProps): ReactNode {
  const fieldRef = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);

  function copy(): void {
    fieldRef.current?.select();
    // `navigator.clipboard` is missing on plain HTTP.
    setCopied(document.execCommand('copy'));
  }

  return (
    <Dialog {...dialog}>
      <div className="flex gap-2">
        <input ref={fieldRef} readOnly aria-label={label} value={value} className="field h-9 font-mono text-xs" />
        <Button icon={copied ? Check : Copy} onClick={copy}>
          {copied ? 'Copied' : 'Copy'}
        </Button>
      </div>
      <DialogActions>
        <Button variant="primary" onClick={dialog.onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}
