import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { createConnection } from '@playwright/mcp';
import type { Page } from 'playwright-core';
import type { Tabs } from '../parts.ts';
import { withLineBreaks } from './line-breaks.ts';
import { adaptTab, cancelWith, timeouts } from './mcp-tab.ts';

/** One lasting connection to Playwright MCP, in this process, always on the tab in front. */
export class PlaywrightMcp {
  readonly #client: Client;
  readonly #tabs: Tabs;
  #selected: Page;

  private constructor(client: Client, tabs: Tabs) {
    this.#client = client;
    this.#tabs = tabs;
    this.#selected = tabs.current();
  }

  static async connect(tabs: Tabs, outputDir: string): Promise<PlaywrightMcp> {
    const server = await createConnection(
      {
        capabilities: ['vision'],
        webmcp: false,
        snapshot: { mode: 'none' },
        codegen: 'none',
        console: { level: 'error' },
        outputDir,
        timeouts,
      },
      async () => tabs.context,
    );
    const client = new Client({ name: 'watch-and-learn', version: '1' });
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(theirs), client.connect(ours)]);
    const mcp = new PlaywrightMcp(client, tabs);

    // Its first call adds its listeners, among them one that would report this process's faults as a tool's.
    const ourHandlers = process.listeners('unhandledRejection');
    await mcp.#send('browser_tabs', { action: 'list' });
    for (const handler of process.listeners('unhandledRejection')) {
      if (!ourHandlers.includes(handler)) process.off('unhandledRejection', handler);
    }
    tabs.context.pages().forEach(adaptTab);
    tabs.context.on('page', adaptTab);
    return mcp;
  }

  async call(
    name: string,
    given: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<{ text: string; isError: boolean }> {
    const page = this.#tabs.current();
    if (page !== this.#selected) {
      const selected = await this.#send('browser_tabs', {
        action: 'select',
        index: this.#tabs.context.pages().indexOf(page),
      });
      if (selected.isError) return selected;
      this.#selected = page;
    }
    signal.throwIfAborted();
    cancelWith(page, signal);
    const answer = await this.#send(name, given);
    return name === 'browser_snapshot' ? { ...answer, text: await withLineBreaks(answer.text, page) } : answer;
  }

  async #send(name: string, given: Record<string, unknown>): Promise<{ text: string; isError: boolean }> {
    // `raw` leaves out MCP's own account of tabs, console and files.
    const result = (await this.#client.callTool({
      name,
      arguments: { ...given, _meta: { raw: true } },
    })) as CallToolResult;
    const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    return { text, isError: result.isError ?? false };
  }
}
