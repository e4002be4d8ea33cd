import type { Routine, TagUse } from '@watch-and-learn/contracts';
import { fold } from './wording/tokens.ts';

export function hasTag({ tags }: Routine, tag: string): boolean {
  return tags.some((each) => fold(each) === fold(tag));
}

/** The most used first. Tags that differ only in letter case are one. */
export function tagUses(routines: Routine[]): TagUse[] {
  const tags = routines.flatMap((routine) => [...new Map(routine.tags.map((tag) => [fold(tag), tag])).values()]);
  return [...Map.groupBy(tags, fold).values()]
    .map((same) => ({ tag: same[0] as string, routines: same.length }))
    .sort((a, b) => b.routines - a.routines || a.tag.localeCompare(b.tag));
}
