import {
  type ActionResult,
  type CallResult,
  onlyReads,
  pageTextTools,
  type Tool,
  type ToolCall,
} from '@watch-and-learn/contracts';
import { clip } from './clip.ts';

const longestPageText = 32_000;
const longestRemark = 1_000;

/** The instructions explain these once, for all the tools. */
const commonArguments = new Set(['target', 'startTarget', 'endTarget', 'element']);

/** A call that breaks one of these is refused with the reason. */
const checkedLater = new Set(['additionalProperties', 'minLength', 'pattern', 'default']);

/** Every request carries every tool, so what they have in common is left out. */
export function abridged(tool: Tool): Tool {
  const json = JSON.stringify(tool.inputSchema, (key, value: unknown) => {
    if (checkedLater.has(key)) return undefined;
    return commonArguments.has(key) ? { type: 'string' } : value;
  });
  return { ...tool, inputSchema: JSON.parse(json) as Tool['inputSchema'] };
}

export function returnsPageText({ name }: ToolCall): boolean {
  return pageTextTools.has(name);
}

/** Such a call does not make good an action that failed. */
export function onlyLooks(call: ToolCall): boolean {
  return onlyReads(call) || ['browser_hover', 'browser_mouse_wheel'].includes(call.name);
}

export function describeResult(call: ToolCall, { failure, acted, text }: ActionResult): CallResult {
  if (!failure) {
    const quoted = text && clip(text, returnsPageText(call) ? longestPageText : longestRemark);
    return { status: 'done', text: 'Done.', quoted };
  }
  if (failure.code === 'stale_reference') {
    const text =
      'Failed (stale_reference). That reference is no longer on the page. Take one from the newest snapshot.';
    return { status: 'failed', text };
  }
  const advice = acted
    ? 'It may have taken effect all the same: check the page before you repeat it.'
    : 'The page was left alone.';
  return {
    status: 'failed',
    text: `Failed (${failure.code}). ${advice}`,
    quoted: clip(failure.message, longestRemark),
  };
}
