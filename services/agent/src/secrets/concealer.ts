import { type EditRoutineRequest, type Routine, secretMask, type StoredSession } from '@watch-and-learn/contracts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { SavedSecrets } from './saved-secrets.ts';

export interface ConcealerOptions {
  pod: (session: StoredSession) => Promise<PodClient>;
  secrets: SavedSecrets;
  readySessions: (ownerId: string) => Promise<StoredSession[]>;
}

/** Keeps a user's secrets out of what they write into a routine. */
export class Concealer {
  readonly #options: ConcealerOptions;

  constructor(options: ConcealerOptions) {
    this.#options = options;
  }

  /** An edit with the owner's known secrets taken out. In a description, one stands for the routine's own. */
  async withoutSecrets<Edit extends EditRoutineRequest>({ ownerId, parameters }: Routine, edit: Edit): Promise<Edit> {
    const { description, tags } = edit;
    const [only, another] = parameters.filter(({ secret }) => secret);
    const [concealed] = await this.concealed(ownerId, description === undefined ? [] : [description]);
    return {
      ...edit,
      ...(concealed !== undefined &&
        concealed !== description && {
          description: concealed.replaceAll(secretMask, `{${only && !another ? only.name : 'secret'}}`),
        }),
      ...(tags && { tags: await this.concealed(ownerId, tags) }),
    };
  }

  /** Without the saved secrets, and those that the user's browsers have seen. */
  async concealed(ownerId: string, texts: string[]): Promise<string[]> {
    if (texts.length === 0) return texts;
    const { secrets, readySessions, pod } = this.#options;
    let concealed = (await secrets.known(ownerId)).conceal(texts);
    for (const session of await readySessions(ownerId)) {
      const before = concealed;
      // A browser that is going away takes its secrets with it.
      concealed = await pod(session)
        .then((browser) => Promise.all(before.map((text) => browser.redact(text, { lenient: true }))))
        .catch(() => before);
    }
    return concealed;
  }
}
