function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [dot, aSquares, bSquares] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    const x = a[index] ?? 0;
    const y = b[index] ?? 0;
    dot += x * y;
    aSquares += x * x;
    bSquares += y * y;
  }
  return dot / (Math.sqrt(aSquares * bSquares) || 1);
}

export function nearestIds(
  candidates: { id: string; vector: ArrayLike<number> }[],
  query: ArrayLike<number>,
  limit: number,
): string[] {
  return candidates
    .map(({ id, vector }) => ({ id, similarity: cosine(vector, query) }))
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, limit)
    .map(({ id }) => id);
}
