import type { ActionResult, CallResult, ToolCall } from '@watch-and-learn/contracts';
import { clip } from './clip.ts';

const pageTextTools = new Set(['browser_snapshot', 'browser_find']);
const lookingTools = new Set([...pageTextTools, 'browser_wait_for', 'browser_hover', 'browser_mouse_wheel']);
const longestPageText = 32_000;
const longestRemark = 1_000;

export function returnsPageText({ name }: ToolCall): boolean {
  return pageTextTools.has(name);
}

/** Such a call does not make good an action that failed. */
export function onlyLooks(call: ToolCall): boolean {
  return lookingTools.has(call.name) || (call.name === 'browser_tabs' && call.arguments.action === 'list');
}

export function describeResult(call: ToolCall, { failure, acted, text }: ActionResult): CallResult {
  if (!failure) {
    const quoted = text && clip(text, returnsPageText(call) ? longestPageText : longestRemark);
    return { status: 'done', text: 'Done.', quoted };
  }
  const advice =
    failure.code === 'stale_reference'
      ? 'That reference is no longer on the page. Take one from the newest snapshot.'
      : acted
        ? 'It may have taken effect all the same: check the page before you repeat it.'
        : 'The page was left alone.';
  return {
    status: 'failed',
    text: `Failed (${failure.code}). ${advice}`,
    quoted: clip(failure.message, longestRemark),
  };
}
