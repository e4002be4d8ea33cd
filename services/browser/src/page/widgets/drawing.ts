/** Once the page has drawn what the last input asked for. A tab in the background draws no frames. */
export function afterDrawing(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}
