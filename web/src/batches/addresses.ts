interface NewBatch {
  routine?: string;
  /** A run whose table gives the rows. */
  run?: string;
  output?: string;
}

export function newBatchAddress(given: NewBatch = {}): string {
  const query = new URLSearchParams({ ...given }).toString();
  return query ? `/new-batch/?${query}` : '/new-batch/';
}
