import { globSync, readFileSync } from 'node:fs';

function read(path: string) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // It has ended meanwhile.
    return '';
  }
}

function descendantsOf(pid: number): number[] {
  const children = globSync(`/proc/${pid}/task/*/children`).flatMap((file) => read(file).match(/\d+/g) ?? []);
  return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Crashes every tab of the browsers under a process that the test started, as the kernel does when memory runs out. */
export function killRenderers(pid: number) {
  const renderers = descendantsOf(pid).filter((each) => read(`/proc/${each}/cmdline`).includes('--type=renderer'));
  if (renderers.length === 0) throw new Error('No renderer was found.');
  for (const renderer of renderers) process.kill(renderer, 'SIGKILL');
}
