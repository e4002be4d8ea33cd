import { path } from '../api/client.ts';

export function sessionAddress(id: string): string {
  return path`/session/?id=${id}`;
}

export function routineAddress(id: string): string {
  return path`/routine/?id=${id}`;
}

export function runAddress(id: string): string {
  return path`/run/?id=${id}`;
}

export function batchAddress(id: string): string {
  return path`/batch/?id=${id}`;
}

/** With `run`, that run's `output` gives the rows. */
export function newBatchAddress(given: { routine?: string; run?: string; output?: string } = {}): string {
  const query = new URLSearchParams(given).toString();
  return query ? `/new-batch/?${query}` : '/new-batch/';
}

/** Where to go after signing in: `next` if it is a page of this product, else home. */
export function returnAddress(next: string | null, origin: string): string {
  const url = URL.parse(next ?? '/', origin);
  return url?.origin === origin ? url.href : '/';
}
