import type { Action, PodSecret, Target } from '@watch-and-learn/contracts';
import { redactor } from './spellings.ts';

function nameFor({ label, name, placeholder, attributes }: Target): string {
  const caption = label ?? name ?? placeholder ?? attributes.name ?? '';
  const words = caption.toLowerCase().match(/[a-z][a-z\d]*/g) ?? ['password'];
  return words.slice(0, 4).join('_').slice(0, 50);
}

/** Fields that describe markup, not content. A password such as "password" must not break them. */
const structural = new Set([
  'type',
  'tag',
  'role',
  'path',
  'shadowHosts',
  'autocomplete',
  'key',
  'secret',
  'method',
  'placement',
]);

export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [
    key,
    structural.has(key) ? item : mapTexts(item, change),
  ]);
  return Object.fromEntries(entries) as Value;
}

/** The secret values that this process knows. None of them ever leaves it. */
export class Vault {
  readonly #kept = new Map<string, string>();
  /** By step, so that the beginnings of a password are forgotten as it is typed. */
  readonly #typed = new Map<string, PodSecret & { inOpenField: boolean }>();
  readonly #former = new Set<string>();

  keep(secrets: PodSecret[]): void {
    for (const { name, value } of secrets) {
      this.#former.add(value);
      this.#kept.set(name, value);
    }
  }

  know(value: string): void {
    this.#former.add(value);
  }

  /** An action for a result, which needs no name that lasts. */
  withoutSecret({ action, secret, origin }: { action: Action; secret?: boolean; origin?: string }): Action {
    if (!secret || action.type !== 'type') return this.conceal(action);
    return this.conceal({
      ...action,
      value: '',
      secret: { name: action.secret?.name ?? nameFor(action.target), origin },
    });
  }

  kept(name: string): string | undefined {
    return this.#kept.get(name);
  }

  /**
   * Notes what a step typed, and names it: one name for each distinct value. An open field never shares a
   * secret field's name, or after admin/admin a new password would be typed where all can read it.
   */
  noteTyped(stepId: string, value: string, field: Target, inOpenField = false): string {
    this.#typed.delete(stepId);
    const others = [...this.#typed.values()];
    const base = nameFor(field);
    let name = others.find((other) => other.value === value && other.inOpenField === inOpenField)?.name;
    for (let count = 1; name === undefined; count += 1) {
      const candidate = count === 1 ? base : `${base}_${count}`;
      if (!others.some((other) => other.name === candidate)) name = candidate;
    }
    this.#typed.set(stepId, { name, value, inOpenField });
    return name;
  }

  typed(stepId: string): PodSecret | undefined {
    return this.#typed.get(stepId);
  }

  /** Frees the names for a new recording. The values stay known. */
  forgetNames(): void {
    for (const { value } of this.#typed.values()) this.#former.add(value);
    this.#typed.clear();
  }

  redactor(more: string[] = []): (text: string) => string {
    return redactor([...this.#former, ...[...this.#typed.values()].map((secret) => secret.value), ...more]);
  }

  conceal<Value>(value: Value): Value {
    return mapTexts(value, this.redactor());
  }
}
