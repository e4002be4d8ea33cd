/** Frames and a target's bounds are in these pixels. */
export const screenSize = { width: 1280, height: 800 };
