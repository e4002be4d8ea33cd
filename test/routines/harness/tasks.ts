import { globSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Task } from './task.ts';

export interface ListedTask extends Task {
  /** The folder of its file. */
  set: string;
}

/** The `tasks` of every file that fits. */
export async function loadTasks(glob = `${import.meta.dirname}/../{fixtures,apps}/*.ts`): Promise<ListedTask[]> {
  const files = globSync(glob).sort();
  const lists = files.map(async (file) => {
    const { tasks = [] } = await import(resolve(file));
    return tasks.map((task: Task) => ({ ...task, set: file.split('/').at(-2) }));
  });
  return (await Promise.all(lists)).flat();
}
