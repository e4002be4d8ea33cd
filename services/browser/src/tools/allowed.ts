import { browserTools, describeTool, type Tool } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { ActionFailure } from '../action-failure.ts';
import type { ToolRequest } from '../parts.ts';

const schemas = new Map<string, z.ZodObject>(Object.entries(browserTools));

export const allowedTools: Tool[] = [...schemas].map(([name, schema]) => describeTool(name, schema));

/** Throws what is wrong with the call. */
export function checkedArguments({ name, arguments: given }: ToolRequest): Record<string, unknown> {
  const checked = schemas.get(name)?.safeParse(given);
  if (!checked) throw new ActionFailure('invalid_action', `There is no tool called ${JSON.stringify(name)}.`);
  if (checked.success) return checked.data;
  throw new ActionFailure('invalid_action', `Wrong arguments for ${name}:\n${z.prettifyError(checked.error)}`);
}
