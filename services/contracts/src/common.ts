import { z } from 'zod';
import { limits } from './limits.ts';

/** An enum that a later release may extend: clients must tolerate values they do not know. */
export function openEnum<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodEnum<{ [Value in Values[number]]: Value }> {
  return z.enum(values).describe('Open enum: later releases may add values.');
}

export const Id = z.string().min(1).max(300);
export const Timestamp = z.iso.datetime();

/** A rectangle in screen pixels, the coordinates of every frame. */
export const Bounds = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Bounds = z.infer<typeof Bounds>;

export const PageInfo = z.object({ url: z.string(), title: z.string() });
export type PageInfo = z.infer<typeof PageInfo>;

export interface List<Item> {
  items: Item[];
  next: string | null;
}

export function listOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const ListQuery = z.object({
  cursor: z.string().max(300).optional().describe('The `next` of the page before.'),
  limit: z.coerce.number().int().min(1).max(limits.listItems).default(50),
});
export type ListQuery = z.infer<typeof ListQuery>;

export const WaitSeconds = z.coerce
  .number()
  .min(0)
  .describe(`Seconds to wait for a change. More than ${limits.waitSeconds} counts as ${limits.waitSeconds}.`);
