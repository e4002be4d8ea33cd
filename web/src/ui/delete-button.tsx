import { type LucideIcon, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from './button.tsx';
import { ConfirmDialog } from './dialog.tsx';

interface DeleteButtonProps {
  label: string;
  icon?: LucideIcon;
  /** The label then shows as a hint. */
  iconOnly?: boolean;
  question: string;
  consequence: string;
  confirmLabel?: string;
  onConfirm: () => Promise<unknown>;
}

/** Asks first. */
export function DeleteButton(props: DeleteButtonProps): ReactNode {
  const { label, icon = Trash2, iconOnly, question, consequence, confirmLabel = label, onConfirm } = props;
  const [asking, setAsking] = useState(false);
  const ask = (): void => setAsking(true);
  return (
    <>
      {iconOnly ? (
        <IconButton label={label} icon={icon} onClick={ask} />
      ) : (
        <Button variant="quiet" size="small" icon={icon} onClick={ask}>
          <span className="max-sm:sr-only">{label}</span>
        </Button>
      )}
      {asking && (
        <ConfirmDialog
          title={question}
          description={consequence}
          confirmLabel={confirmLabel}
          onConfirm={onConfirm}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
