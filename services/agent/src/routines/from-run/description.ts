import { type Demonstration, secretMask, type Template, withSecretSlots } from '@watch-and-learn/contracts';

/** The secrets in a message, with their names: they are what the browser process put slots in place of. */
export function secretsIn(message: string, slotted: Template): Map<string, string> {
  const pattern = slotted.map((part) => (typeof part === 'string' ? RegExp.escape(part) : '(.+?)')).join('');
  const [, ...values] = new RegExp(`^${pattern}$`, 's').exec(message) ?? [];
  const names = slotted.flatMap((part) => (typeof part === 'string' ? [] : part.parameter));
  return new Map(values.map((value, index) => [value, names[index] ?? '']));
}

/** `given` replaces the run's own message. A secret that was masked in either is the run's one secret, if it has one. */
export function describeRun({ description, steps }: Demonstration, message: string, given?: string): Template {
  const typed = steps.flatMap(({ step: { action } }) => (action.type === 'type' && action.secret?.name) || []);
  const [only = '', another] = new Set(typed);
  const slot = { parameter: another ? '' : only };
  const template = given === undefined ? description : withSecretSlots(given, secretsIn(message, description));
  return template.flatMap((part): Template => {
    if (typeof part !== 'string') return [part];
    return part
      .split(secretMask)
      .flatMap((text, index) => (index === 0 ? [text] : [slot, text]))
      .filter((each) => each !== '');
  });
}
