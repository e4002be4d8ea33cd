/** From `0x??RRGGBB` to `0x00BBGGRR`, which has red in its first byte. */
function rgbOf(pixel: number): number {
  return ((pixel >> 16) & 0xff) | (pixel & 0xff00) | ((pixel & 0xff) << 16);
}

/**
 * Turns X's pixels into three bytes each, four at a time. sharp cannot read their order, and takes twice
 * as long just to drop the spare byte.
 */
export function packAsRgb(pixels: Uint32Array, packed: Uint32Array): void {
  for (let from = 0, to = 0; from < pixels.length; from += 4, to += 3) {
    const first = rgbOf(pixels[from]!);
    const second = rgbOf(pixels[from + 1]!);
    const third = rgbOf(pixels[from + 2]!);
    const fourth = rgbOf(pixels[from + 3]!);
    packed[to] = first | (second << 24);
    packed[to + 1] = (second >> 8) | (third << 16);
    packed[to + 2] = (third >> 16) | (fourth << 8);
  }
}
