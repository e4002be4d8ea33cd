import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { ProblemError } from '@watch-and-learn/contracts';
import { z } from 'zod';
import type { McpCaller } from './caller.ts';

export interface ToolDefinition<Input> {
  name: string;
  /** Its description is the tool's. */
  input: z.ZodType<Input>;
  output?: z.ZodType;
  annotations?: ToolAnnotations;
  call(given: Input, caller: McpCaller): Promise<CallToolResult>;
}

export type McpTool = ToolDefinition<unknown>;

export const readOnly: ToolAnnotations = { readOnlyHint: true };

export const SessionId = z.string().min(1).describe('From start_session or list_sessions.');

/** It checks its own arguments. */
export function defineTool<Input>(tool: ToolDefinition<Input>): McpTool {
  return {
    ...tool,
    call(given, caller): Promise<CallToolResult> {
      const parsed = tool.input.safeParse(given);
      if (!parsed.success) throw new ProblemError('invalid_arguments', z.prettifyError(parsed.error));
      return tool.call(parsed.data, caller);
    },
  };
}

/** As text too, which is all that some clients pass on. */
export function answer(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
}
