import type { Files } from '../files/index.ts';
import type { Tabs } from '../parts.ts';
import type { Journal } from './effects/journal.ts';
import type { Pictures } from './secrets/pictures.ts';
import type { Vault } from './secrets/vault.ts';
import type { Layout } from './worlds/layout.ts';
import type { Worlds } from './worlds/worlds.ts';

/** What the recorder and the player both know of the browser. */
export interface Senses {
  tabs: Tabs;
  files: Files;
  worlds: Worlds;
  layout: Layout;
  journal: Journal;
  pictures: Pictures;
  vault: Vault;
}
