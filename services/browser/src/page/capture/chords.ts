const silentKeys =
  /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Compose|Unidentified|F1[3-9]|F2\d|\p{Cc}?)$/u;

/** The key as Playwright spells it; nothing for a modifier alone or a key within a composition. */
export function chordOf(event: KeyboardEvent): string | undefined {
  if (event.isComposing || silentKeys.test(event.key)) return undefined;
  const commands = event.getModifierState('AltGraph')
    ? []
    : [event.ctrlKey && 'Control', event.altKey && 'Alt', event.metaKey && 'Meta'].filter(Boolean);
  const isCharacter = /^.$/u.test(event.key);
  // Alone, a character already shows whether Shift was down.
  const shift = event.shiftKey && (!isCharacter || commands.length > 0) ? ['Shift'] : [];
  return [...commands, ...shift, event.key === ' ' ? 'Space' : event.key].join('+');
}

/** Chromium's own shortcuts. What they do is recorded from the browser, if at all. */
export function isBrowserShortcut(key: string): boolean {
  return /^((Control\+|Shift\+)*F(5|6|11|12)|Alt\+(ArrowLeft|ArrowRight|Home|d)|Control\+(Shift\+)?([lrtwn\d=+-]|Tab|PageUp|PageDown)|Browser\w+)$/i.test(
    key,
  );
}

/** Keys that type, delete, paste, select or move the caret. */
export function isEditingKey(key: string): boolean {
  return /^(.|Space|(Control\+)?(Shift\+)?(Backspace|Delete|Insert|Home|End|ArrowLeft|ArrowRight)|Control\+(Shift\+)?[acvxyz])$/iu.test(
    key,
  );
}
