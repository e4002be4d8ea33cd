/** The same place from `src/` and from `dist/`. */
export const assets = new URL('../assets/', import.meta.url);
