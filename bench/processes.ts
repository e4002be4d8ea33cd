import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Process {
  pid: number;
  parent: number;
  name: string;
  /** User and system time, its finished children's included. */
  cpuSeconds: number;
}

const ticksPerSecond = 100;

/** Empty once the process has gone. */
export function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

export function livingProcesses(): Process[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  return pids.flatMap((pid) => {
    const [, name, rest] = /\((.*)\) (.*)/s.exec(readProcessFile(pid, 'stat')) ?? [];
    if (name === undefined || !rest || rest.startsWith('Z')) return [];
    const fields = rest.split(' ').map(Number);
    const ticks = fields.slice(11, 15).reduce((sum, part) => sum + part);
    return { pid, parent: fields[1] ?? 0, name, cpuSeconds: ticks / ticksPerSecond };
  });
}

/** These processes and all that descend from them. */
export function processTrees(roots: (number | undefined)[]): Process[] {
  const all = livingProcesses();
  const found = all.filter(({ pid }) => roots.includes(pid));
  for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid));
  return found;
}

export function cpuSeconds(processes: Process[]): number {
  return processes.reduce((sum, each) => sum + each.cpuSeconds, 0);
}

/** The share of one core that each group of processes uses over the next `seconds`. */
export async function cpuPercent<Groups extends (() => Process[])[]>(
  seconds: number,
  ...groups: Groups
): Promise<{ [Index in keyof Groups]: number }> {
  const before = groups.map((group) => cpuSeconds(group()));
  await sleep(seconds * 1000);
  const percents = groups.map((group, index) => (100 * (cpuSeconds(group()) - before[index]!)) / seconds);
  return percents as { [Index in keyof Groups]: number };
}

function sumOfField(processes: Process[], file: string, field: string): number {
  const line = new RegExp(`^${field}:\\s+(\\d+)`, 'm');
  return processes.reduce((sum, { pid }) => sum + Number(line.exec(readProcessFile(pid, file))?.[1] ?? 0), 0);
}

export function mebibytes(processes: Process[], kind: 'Pss' | 'Pss_Anon'): number {
  return sumOfField(processes, 'smaps_rollup', kind) / 1024;
}

/** From sockets and files alike. */
export function bytesRead(processes: Process[]): number {
  return sumOfField(processes, 'io', 'rchar');
}
