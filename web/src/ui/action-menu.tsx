import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import { type ReactNode, useRef } from 'react';
import { Button } from './button.tsx';
import { menuItem, MenuPanel } from './menu.tsx';

export interface MenuAction {
  label: string;
  icon: LucideIcon;
  act: () => void;
}

/** What can be done with one row. An action that is `false` does not apply to it. */
export function ActionMenu({ label, actions }: { label: string; actions: (MenuAction | false)[] }): ReactNode {
  const triggerRef = useRef<HTMLButtonElement>(null);
  const chosenRef = useRef<MenuAction>(undefined);

  // A dialog gives the focus back to what had it, so an action waits until that is the button again.
  function onClosed(event: Event): void {
    const chosen = chosenRef.current;
    if (!chosen) return;
    chosenRef.current = undefined;
    event.preventDefault();
    triggerRef.current?.focus();
    chosen.act();
  }

  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button ref={triggerRef} variant="quiet" size="square" icon={Ellipsis} aria-label={label} />
      </Menu.Trigger>
      <MenuPanel onCloseAutoFocus={onClosed}>
        {actions.map(
          (action) =>
            action && (
              <Menu.Item key={action.label} className={menuItem} onSelect={() => (chosenRef.current = action)}>
                <action.icon className="text-muted" />
                {action.label}
              </Menu.Item>
            ),
        )}
      </MenuPanel>
    </Menu.Root>
  );
}
