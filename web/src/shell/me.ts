import type { Me } from '@watch-and-learn/contracts';
import { createContext, use } from 'react';

export const MeContext = createContext<Me | undefined>(undefined);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe is for pages inside SignedInShell.');
  return me;
}
