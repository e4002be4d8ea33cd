import { type LucideIcon, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { ConfirmDialog } from './dialog.tsx';

interface DeleteButtonProps {
  label: string;
  icon?: LucideIcon;
  question: string;
  consequence: string;
  onConfirm: () => Promise<unknown>;
}

/** Asks first. */
export function DeleteButton({ label, icon = Trash2, question, consequence, onConfirm }: DeleteButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="quiet" size="small" icon={icon} onClick={() => setAsking(true)}>
        <span className="max-sm:sr-only">{label}</span>
      </Button>
      {asking && (
        <ConfirmDialog
          title={question}
          description={consequence}
          confirmLabel={label}
          onConfirm={onConfirm}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
