/** The safe part of Playwright MCP's tools. Its others run code, read and write files, or show unmasked pictures. */
import { z } from 'zod';
import type { ToolCall } from './agent-task.ts';
import { limits } from './limits.ts';
import type { Tool } from './pod.ts';

/** How a snapshot names an element, after its frame if it is in one. */
export const referencePattern = /^(f\d+)?e\d+$/;

const target = z.string().describe('A reference from the newest snapshot, such as f7e12.');
const element = z.string().optional().describe('A few words for the element, which label this step for the person.');

function tool<Shape extends z.ZodRawShape>(description: string, shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape).describe(description);
}

export const browserTools = {
  browser_navigate: tool('Open an address in the current tab.', { url: z.string() }),
  browser_navigate_back: tool('Go back a page.', {}),
  browser_snapshot: tool('Read a part of the page that its snapshot cut or left out.', {
    target: target.optional(),
    depth: z.number().optional(),
  }),
  browser_find: tool('Search the whole page for plain text, also where its snapshot was cut.', { text: z.string() }),
  browser_click: tool('Click an element.', { target, element, doubleClick: z.boolean().optional() }),
  browser_type: tool('Replace all the text of a field or editor. To add to it, give the old text too.', {
    target,
    element,
    text: z.string(),
    submit: z.boolean().optional().describe('Press Enter afterwards.'),
    slowly: z.boolean().optional().describe('Key by key, if the field did not take the text.'),
  }),
  browser_fill_form: tool('Set several fields at once.', {
    fields: z.array(
      z.strictObject({
        target,
        element,
        name: z.string(),
        type: z.enum(['textbox', 'checkbox', 'radio', 'combobox', 'slider']),
        value: z.string().describe("true or false for a checkbox or radio; an option's text."),
      }),
    ),
  }),
  browser_select_option: tool('Choose in a select element.', {
    target,
    element,
    values: z.array(z.string()),
  }),
  browser_press_key: tool('Press a key where the focus is.', {
    key: z.string().describe('Such as Enter, ArrowLeft or Control+i.'),
  }),
  browser_hover: tool('Move the pointer over an element.', { target, element }),
  browser_drag: tool('Drag one element onto another.', { startTarget: target, endTarget: target }),
  browser_mouse_wheel: tool(
    'Scroll by pixels; positive is down or right. To scroll a list or a panel, hover over it just before.',
    { deltaX: z.number().default(0), deltaY: z.number().default(0) },
  ),
  browser_handle_dialog: tool("Answer the page's alert, confirm or prompt.", {
    accept: z.boolean(),
    promptText: z.string().optional().describe('The answer to a prompt.'),
  }),
  browser_tabs: tool('List the tabs, or open, close or switch to one.', {
    action: z.enum(['list', 'new', 'close', 'select']),
    index: z.number().optional().describe('Close defaults to the current tab.'),
    url: z.string().optional(),
  }),
  browser_wait_for: tool('Wait until a text shows, until one has gone, or for a time.', {
    text: z.string().optional(),
    textGone: z.string().optional(),
    time: z.number().optional().describe('In seconds.'),
  }),
  browser_upload_file: tool(
    'Give files to the page. The target is the file field, or the button or drop zone that asks for a file. It clicks the target itself, so do not click it first.',
    {
      target,
      element,
      fileIds: z
        .array(z.string())
        .min(1)
        .max(limits.attachedFiles)
        .describe('The ids of files that the person has given, or that were downloaded. Never a path.'),
    },
  ),
};

/** Tools whose answer is the page's text. */
export const pageTextTools = new Set(['browser_snapshot', 'browser_find']);

/** Tools that give the page no input, whatever their arguments. */
export const readingTools = new Set([...pageTextTools, 'browser_wait_for']);

export function onlyReads({ name, arguments: given }: Omit<ToolCall, 'id'>): boolean {
  return readingTools.has(name) || (name === 'browser_tabs' && given.action === 'list');
}

/** The schema's own description becomes the tool's. */
export function describeTool(name: string, schema: z.ZodType): Tool {
  const { description = '', $schema, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return { name, description, inputSchema };
}
