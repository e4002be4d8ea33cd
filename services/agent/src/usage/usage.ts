import type { DailyUsage, Failure, Usage } from '@watch-and-learn/contracts';
import type { Collection } from '../store/store.ts';

/** In UTC, so that every replica agrees. */
function today(): string {
  return new Date().toISOString().slice(0, 10);
}

function idOf(day: string, ownerId: string): string {
  return `${day}:${ownerId}`;
}

/** What each user has had of the model, by day. It outlasts their runs, so deleting one frees nothing. */
export class ModelUsage {
  readonly #days: Collection<DailyUsage>;
  readonly #tokensPerDay: number;

  constructor(days: Collection<DailyUsage>, tokensPerDay: number) {
    this.#days = days;
    this.#tokensPerDay = tokensPerDay;
  }

  async add(ownerId: string, { modelCalls, inputTokens, outputTokens }: Usage): Promise<void> {
    const day = today();
    const id = idOf(day, ownerId);
    if (await this.#days.insert({ id, ownerId, day, modelCalls, inputTokens, outputTokens })) return;
    await this.#days.update(id, (sum) => ({
      ...sum,
      modelCalls: sum.modelCalls + modelCalls,
      inputTokens: sum.inputTokens + inputTokens,
      outputTokens: sum.outputTokens + outputTokens,
    }));
  }

  /** Why this user may not ask the model now, if so. */
  async refusal(ownerId: string): Promise<Failure | undefined> {
    const sum = this.#tokensPerDay > 0 ? await this.#days.get(idOf(today(), ownerId)) : undefined;
    if (!sum || sum.inputTokens + sum.outputTokens < this.#tokensPerDay) return undefined;
    return {
      code: 'model_allowance_spent',
      message:
        `You have used today's ${this.#tokensPerDay.toLocaleString('en')} model tokens (WL_MODEL_TOKENS_PER_DAY). ` +
        'More come at midnight UTC. Routines and commands still work.',
    };
  }

  /** `since` is the first day, or a time on it. */
  list({ since }: { since: string }): Promise<DailyUsage[]> {
    return this.#days.find({ where: {}, after: since.slice(0, 10) });
  }
}
