import { plainText, terminalSafeJson } from '../plain-text.ts';

/** Standard output carries a command's result and nothing else. What happens on the way goes to standard error. */
export const output = {
  json: false,

  /** `text` is what people get in place of `value`. */
  result(value: unknown, text: string): void {
    if (this.json) console.log(terminalSafeJson(value));
    else if (text) console.log(plainText(text));
  },

  note(text: string): void {
    console.error(plainText(text));
  },
};
