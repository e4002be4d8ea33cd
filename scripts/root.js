import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout, or the installed package. */
export const root = resolve(fileURLToPath(import.meta.url), '../..');
