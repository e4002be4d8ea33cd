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
  browser_snapshot:
    'Read a part of the page that its snapshot cut or left out. You get the current snapshot without asking.',
  browser_type: 'Replace all the text of a field or editor. To add to it, give the old text too.',
  browser_fill_form: 'Set several fields at once, replacing what they hold.',
  browser_press_key: 'Press a key or a combination, in the element that has the focus.',
  browser_find:
    "Search the current page's whole accessibility snapshot for text. Returns the matching nodes with their references.",
  browser_mouse_wheel:
    'Scroll the middle of the page by so many pixels; positive is down or right. To scroll another part, such as a list or a side panel, hover over it just before.',
};

const reference = 'A reference from the newest snapshot, such as f7e12.';
/** By the argument's name, or by the tool's and the argument's. */
export const argumentDescriptions: Record<string, string> = {
  target: reference,
  startTarget: reference,
  endTarget: reference,
  element: 'A few words for the element, which label this step for the person.',
  key: 'Such as Enter, Escape, ArrowLeft, a, Control+i or Shift+Tab.',
  slowly: 'Type key by key, for a field that did not take the text at once.',
  'browser_find.text': 'Plain text, in any case. Part of a word will do.',
};

interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
}

function described(tool: string, properties: Record<string, Schema> = {}): Record<string, Schema> {
  return Object.fromEntries(
    Object.entries(properties).map(([key, { items, ...schema }]) => [
      key,
      {
        ...schema,
        description: argumentDescriptions[`${tool}.${key}`] ?? argumentDescriptions[key] ?? schema.description,
        ...(items && { items: items.properties ? { ...items, properties: described(tool, items.properties) } : items }),
      },
    ]),
  );
}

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
      properties: Object.fromEntries(
        Object.entries(described(name, properties)).filter(([key]) => allowed.includes(key)),
      ),
      required: name === 'browser_find' ? allowed : required,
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
