/** The model's own word on a call, for what a page does not give away. It can add a question, and never spare one. */
import { Risk, type Tool, type ToolCall } from '@watch-and-learn/contracts';
import { z } from 'zod';

/** The instructions explain both. */
const Declaration = z.object({ risk: z.enum(Risk.options).optional(), unasked: z.boolean().optional() });
export type Declaration = z.infer<typeof Declaration>;

const declaring = ['click', 'type', 'press_key', 'select_option', 'drag', 'handle_dialog', 'navigate', 'upload_file'];
const declaringTools = new Set(declaring.map((name) => `browser_${name}`));

export function mayBeRisky({ name, arguments: given }: ToolCall): boolean {
  if (name === 'browser_type') return Boolean(given.submit || given.slowly || given.risk);
  return declaringTools.has(name) || (name === 'browser_tabs' && given.url !== undefined);
}

export function withDeclaration(tool: Tool): Tool {
  if (!declaringTools.has(tool.name)) return tool;
  const properties = { ...(tool.inputSchema.properties as object), ...z.toJSONSchema(Declaration).properties };
  return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
}

/** One that cannot be read stays among the arguments, which the browser then refuses. */
export function splitDeclaration(call: ToolCall): { declared: Declaration; given: ToolCall['arguments'] } {
  const { risk, unasked, ...given } = call.arguments;
  const declared = Declaration.safeParse({ risk: risk ?? undefined, unasked: unasked ?? undefined }).data;
  return declared ? { declared, given } : { declared: {}, given: call.arguments };
}
