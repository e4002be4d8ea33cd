import { useCallback, useState } from 'react';

/** State that outlasts a reload of this tab. `key` must not change while the component lives. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => {
    const stored = sessionStorage.getItem(key);
    return stored === null ? initial : (JSON.parse(stored) as Value);
  });
  const store = useCallback(
    (next: Value): void => {
      setValue(next);
      sessionStorage.setItem(key, JSON.stringify(next));
    },
    [key],
  );
  return [value, store];
}
