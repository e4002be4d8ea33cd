import { type Action, mapTexts, type PodSecret, type Redact, redactor, type Target } from '@watch-and-learn/contracts';

function nameFor({ label, name, placeholder, attributes }: Target): string {
  const caption = label ?? name ?? placeholder ?? attributes.name ?? '';
  const words = caption.toLowerCase().match(/[a-z][a-z\d]*/g) ?? ['password'];
  return words.slice(0, 4).join('_').slice(0, 50);
}

export interface KeptSecret extends PodSecret {
  keptAt: number;
}

interface TypedSecret extends PodSecret {
  inOpenField: boolean;
  field: string;
}

/** The secret values that this process knows. One leaves it only when its owner saves it. */
export class Vault {
  readonly #kept = new Map<string, KeptSecret>();
  /** By step, so that the beginnings of a password are forgotten as it is typed. */
  readonly #typed = new Map<string, TypedSecret>();
  readonly #former = new Set<string>();

  keep(secrets: PodSecret[]): void {
    for (const secret of secrets) {
      this.#former.add(secret.value);
      this.#kept.set(secret.name, { ...secret, keptAt: Date.now() });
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

  kept(name: string): KeptSecret | undefined {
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
    const place = JSON.stringify([base, field.attributes.name, field.attributes.id]);
    // A password may be begun, shown, and then finished.
    const isSame = (other: TypedSecret): boolean =>
      other.value === value || (other.field === place && other.value !== '' && value.startsWith(other.value));
    let name = others.find((other) => isSame(other) && other.inOpenField === inOpenField)?.name;
    for (let count = 1; name === undefined; count += 1) {
      const candidate = count === 1 ? base : `${base}_${count}`;
      if (!others.some((other) => other.name === candidate)) name = candidate;
    }
    this.#typed.set(stepId, { name, value, inOpenField, field: place });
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

  wasHandedAny(): boolean {
    return this.#kept.size > 0;
  }

  isEmpty(): boolean {
    return this.#former.size === 0 && this.#typed.size === 0;
  }

  redactor(more: string[] = [], options?: { lenient?: boolean }): Redact {
    return redactor([...this.#former, ...[...this.#typed.values()].map((secret) => secret.value), ...more], options);
  }

  conceal<Value>(value: Value): Value {
    return mapTexts(value, this.redactor());
  }
}
