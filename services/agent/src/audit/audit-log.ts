import type { AuditAction, AuditEntry, AuditQuery, List, User } from '@watch-and-learn/contracts';
import type { FastifyBaseLogger } from 'fastify';
import { v7 as uuid } from 'uuid';
import { firstPage } from '../list-pages.ts';
import type { Collection } from '../store/store.ts';

/** The parts of a request that an entry is made from. */
export interface Actor {
  user?: Pick<User, 'id' | 'email'>;
  ip: string;
  log: FastifyBaseLogger;
}

/** Who did what. Entries have no `ownerId`, so they outlive the people they name. */
export class AuditLog {
  readonly #entries: Collection<AuditEntry>;

  constructor(entries: Collection<AuditEntry>) {
    this.#entries = entries;
  }

  /** Never rejects, since the deed is done: an entry that cannot be stored goes to the service's log instead. */
  async record(
    { user, ip, log }: Actor,
    action: AuditAction,
    subject?: string,
    details?: Record<string, string>,
  ): Promise<void> {
    const entry: AuditEntry = {
      id: uuid(),
      at: new Date().toISOString(),
      action,
      actorId: user?.id,
      actorEmail: user?.email,
      address: ip,
      subject,
      details,
    };
    await this.#entries
      .insert(entry)
      .catch((err: unknown) => log.error({ err, entry }, 'An audit entry was not stored.'));
  }

  async list({ cursor, limit, before, ...filters }: AuditQuery): Promise<List<AuditEntry>> {
    const given = Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== undefined));
    const where = { ...given, ...(before && { at: { before: new Date(before).toISOString() } }) };
    const after = cursor || undefined;
    return firstPage(await this.#entries.find({ where, newestFirst: true, after, limit: limit + 1 }), limit);
  }
}
