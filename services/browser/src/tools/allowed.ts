import type { Tool } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { ActionFailure } from '../action-failure.ts';
import type { ToolRequest } from '../parts.ts';

/** Playwright MCP's other tools and arguments run code, read and write files, or show unmasked pictures. */
const allowedArguments = new Map([
  ['browser_navigate', ['url']],
  ['browser_navigate_back', []],
  ['browser_snapshot', ['target', 'depth']],
  ['browser_find', ['text']],
  ['browser_click', ['target', 'element', 'doubleClick']],
  ['browser_type', ['target', 'element', 'text', 'submit', 'slowly']],
  ['browser_fill_form', ['fields']],
  ['browser_select_option', ['target', 'element', 'values']],
  ['browser_press_key', ['key']],
  ['browser_hover', ['target', 'element']],
  ['browser_drag', ['startTarget', 'endTarget']],
  ['browser_mouse_wheel', ['deltaX', 'deltaY']],
  ['browser_handle_dialog', ['accept', 'promptText']],
  ['browser_tabs', ['action', 'index', 'url']],
  ['browser_wait_for', ['text', 'textGone', 'time']],
]);

/** Where MCP's own words say too little, or speak of arguments that are not allowed. */
const descriptions: Record<string, string> = {
  browser_find:
    "Search the current page's whole accessibility snapshot for text. Returns the matching nodes with their references.",
  browser_mouse_wheel:
    'Scroll the middle of the page by so many pixels; positive is down or right. To scroll another part, such as a list or a side panel, hover over it just before.',
};

interface ListedTool {
  name: string;
  description?: string;
  inputSchema: { properties?: Record<string, object>; required?: string[] };
}

export function allowedTools(listed: ListedTool[]): Tool[] {
  return listed.flatMap(({ name, description = '', inputSchema: { properties = {}, required = [] } }) => {
    const allowed = allowedArguments.get(name);
    if (!allowed) return [];
    const inputSchema = {
      type: 'object',
      properties: Object.fromEntries(Object.entries(properties).filter(([key]) => allowed.includes(key))),
      required,
      additionalProperties: false,
    };
    return [{ name, description: descriptions[name] ?? description, inputSchema }];
  });
}

/** Returns a function that gives a call's arguments, or throws what is wrong with the call. */
export function callChecker(tools: Tool[]): (request: ToolRequest) => Record<string, unknown> {
  const schemas = new Map(tools.map((tool) => [tool.name, z.fromJSONSchema(tool.inputSchema)]));
  return ({ name, arguments: given }) => {
    const checked = schemas.get(name)?.safeParse(given);
    if (!checked) throw new ActionFailure('invalid_action', `There is no tool called ${JSON.stringify(name)}.`);
    if (checked.success) return checked.data as Record<string, unknown>;
    throw new ActionFailure('invalid_action', `Wrong arguments for ${name}:\n${z.prettifyError(checked.error)}`);
  };
}
