import { closeCodes } from '@watch-and-learn/contracts';
import { useState } from 'react';
import { toast } from 'sonner';
import type { Connection } from '../api/lasting-socket.ts';
import { useStored } from '../ui/use-stored.ts';

export type Tab = 'observe' | 'control';

export interface View {
  tab: Tab;
  show: (tab: Tab) => void;
  /** The person chose Control on this page, rather than finding it open after a reload. */
  choseControl: boolean;
  vnc: Connection;
  onVncChange: (connection: Connection, closeCode?: number) => void;
}

export function useView(sessionId: string): View {
  const [tab, setTab] = useStored<Tab>(`tab:${sessionId}`, 'observe');
  const [choseControl, setChoseControl] = useState(false);
  const [vnc, setVnc] = useState<Connection>('connecting');

  function show(next: Tab): void {
    if (next === tab) return;
    setTab(next);
    setChoseControl(next === 'control');
    setVnc('connecting');
  }

  function onVncChange(connection: Connection, closeCode?: number): void {
    if (closeCode === closeCodes.controlsTakenElsewhere) toast('The controls moved to another window.');
    if (connection === 'closed') show('observe');
    else setVnc(connection);
  }

  return { tab, show, choseControl, vnc, onVncChange };
}
