import { isField } from './controls.ts';
import { hasFocus } from './fields.ts';
import { noteTypedSecret } from './secret-texts.ts';

/** False if the page has prevented it. */
function sendKey(field: Element, type: string, key: string): boolean {
  const code = type === 'keypress' ? key.charCodeAt(0) : key.toUpperCase().charCodeAt(0);
  const options = { key, keyCode: code, which: code, charCode: type === 'keypress' ? code : 0 };
  return field.dispatchEvent(new KeyboardEvent(type, { ...options, bubbles: true, cancelable: true, composed: true }));
}

/**
 * Inserts at the caret; false, with nothing inserted, if the field has lost the focus. The real keyboard is not used,
 * because it types into whichever document has the focus by then, and an edit command reaches only this one.
 */
export function insertSecret(field: Element, text: string, asKey: boolean): boolean {
  if (!isField(field) || !hasFocus(field)) return false;
  const announcement = { inputType: 'insertText', data: text, bubbles: true, cancelable: true, composed: true };
  const allowed =
    (!asKey || (sendKey(field, 'keydown', text) && sendKey(field, 'keypress', text))) &&
    field.dispatchEvent(new InputEvent('beforeinput', announcement));
  if (allowed) {
    if (!hasFocus(field)) return false;
    document.execCommand('insertText', false, text);
  }
  if (asKey) sendKey(field, 'keyup', text);
  noteTypedSecret(field);
  return true;
}
