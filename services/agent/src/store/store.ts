import type { StoredDocuments } from '@watch-and-learn/contracts';
import type { BetterAuthOptions, DBAdapterInstance } from 'better-auth';

export type Match = string | null | readonly string[] | { not: string } | { before: string };

/** Conditions on a document's top-level text fields; all must hold. A list means any of its values. */
export type Where<Doc> = { [Field in keyof Doc as NonNullable<Doc[Field]> extends string ? Field : never]?: Match };

/** Results come in the order of their ids, which are made to sort by time. */
export interface Query<Doc> {
  where: Where<Doc>;
  newestFirst?: boolean;
  /** Only ids that come after this one in that order. */
  after?: string;
  limit?: number;
}

/** Nothing here spans two documents: a standalone MongoDB has no transactions. */
export interface Collection<Doc extends { id: string }> {
  /** False if the id is taken. */
  insert(doc: Doc): Promise<boolean>;
  /** From one to a thousand, but for those whose id is taken. A failure may leave some stored. */
  insertAll(docs: Doc[]): Promise<void>;
  get(id: string): Promise<Doc | undefined>;
  find(query: Query<Doc>): Promise<Doc[]>;
  count(where: Where<Doc>): Promise<number>;
  /** One short text field of each, by id and in no order. With an index that ends in the field, no document is read. */
  pluck(where: Where<Doc>, field: keyof Where<Doc> & string): Promise<Map<string, string | undefined>>;
  /**
   * Changes one document atomically and returns it, or nothing if it is missing or `change` declines.
   * `change` may be called again after a conflict.
   */
  update(id: string, change: (doc: Doc) => Doc | undefined): Promise<Doc | undefined>;
  remove(where: Where<Doc>): Promise<void>;
}

export interface StoredFrame {
  id: string;
  ownerId: string;
  /** The session, run or routine that it is deleted with. */
  parentId: string;
  jpeg: Uint8Array;
}

export interface Frames {
  put(frame: StoredFrame): Promise<void>;
  read(ownerId: string, id: string): Promise<Uint8Array | undefined>;
  removeOf(parentId: string): Promise<void>;
  /** Everyone's, in the order of their ids. */
  page(after: string, limit: number): Promise<StoredFrame[]>;
}

/** Files' bytes, in pieces small enough for a MongoDB document and for memory. */
export interface Chunks {
  put(chunk: { fileId: string; index: number; ownerId: string; bytes: Uint8Array }): Promise<void>;
  read(fileId: string, index: number): Promise<Uint8Array | undefined>;
  /** The size of all of a user's other files. */
  bytesOf(ownerId: string, exceptFileId: string): Promise<number>;
  removeOf(fileId: string): Promise<void>;
}

export interface Embedding {
  model: string;
  vector: number[];
}

export interface StoredEmbedding extends Embedding {
  /** Its routine's. */
  id: string;
  ownerId: string;
}

export interface Embeddings {
  put(routine: { id: string; ownerId: string }, embedding: Embedding): Promise<void>;
  /** Ids of the owner's routines embedded by the same model, nearest by cosine first. */
  nearest(ownerId: string, embedding: Embedding, limit: number): Promise<string[]>;
  remove(routineId: string): Promise<void>;
  /** Everyone's, in the order of their ids. */
  page(after: string, limit: number): Promise<StoredEmbedding[]>;
}

export type AccountsDatabase = DBAdapterInstance;

export type Collections = { [Name in keyof StoredDocuments]: Collection<StoredDocuments[Name]> };

export interface Contents extends Collections {
  frames: Frames;
  chunks: Chunks;
  embeddings: Embeddings;
  /** Makes room for the sign-in library's own records, and returns its handle on them. */
  accountsDatabase(options: BetterAuthOptions): Promise<AccountsDatabase>;
}

export interface Store extends Contents {
  /** Reads as of one moment, where the database can. Nothing else may use this handle meanwhile. */
  readAll(read: (contents: Contents) => Promise<void>): Promise<void>;
  /** Puts what `fill` writes in place of everything, or changes nothing if it fails. Nothing else may use this handle meanwhile. */
  replaceAll(fill: (empty: Contents) => Promise<void>): Promise<void>;
  /** Rejects if the store cannot be reached. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export const indexes: { [Name in keyof StoredDocuments]: (keyof StoredDocuments[Name])[][] } = {
  sessions: [
    ['ownerId'],
    ['name'],
    ['status'],
    ['ownerId', 'status'],
    ['endedAt'],
    ['framesErasedAt', 'endedAt'],
    ['batchId', 'status'],
    ['ownerId', 'batchId'],
  ],
  runs: [
    ['ownerId'],
    ['sessionKey'],
    ['ownerId', 'sessionId'],
    ['ownerId', 'routineId'],
    ['ownerId', 'batchId'],
    ['status'],
    ['unreportedAt'],
  ],
  preferences: [['ownerId']],
  profiles: [['ownerId']],
  events: [['sessionKey']],
  routines: [['ownerId'], ['ownerId', 'updatedAt'], ['embeddedWith'], ['visibility'], ['visibility', 'updatedAt']],
  versions: [['routineId']],
  tokens: [['hash'], ['ownerId']],
  attempts: [['expiresAt']],
  audit: [['actorId'], ['action'], ['subject'], ['at']],
  usage: [['ownerId']],
  secrets: [['ownerId']],
  files: [['ownerId'], ['ownerId', 'nameKey'], ['ownerId', 'runId'], ['state'], ['source', 'createdAt']],
  requests: [['expiresAt']],
  batches: [['ownerId'], ['ownerId', 'routineId'], ['status'], ['restedAt'], ['unreportedAt']],
  batchRows: [['batchId'], ['batchId', 'status']],
  schedules: [['ownerId'], ['wakeAt']],
  webhooks: [['ownerId']],
  deliveries: [['ownerId'], ['webhookId'], ['status', 'webhookId'], ['createdAt']],
};

export type CollectionName = keyof StoredDocuments;

export const collectionNames = Object.keys(indexes) as CollectionName[];

/** One collection for each entry of `indexes`. */
export function makeCollections<Made extends Collection<{ id: string }>>(
  make: (name: CollectionName) => Made,
): Collections & Record<CollectionName, Made> {
  return Object.fromEntries(collectionNames.map((name) => [name, make(name)])) as Collections &
    Record<CollectionName, Made>;
}
