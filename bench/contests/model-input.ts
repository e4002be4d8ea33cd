import { done, type Reply, startGemini } from '../../test/stand-ins/gemini.ts';
import { tiddlyWiki } from '../../test/routines/apps/sites/tiddlywiki.ts';
import { Design } from '../../test/routines/harness/design.ts';
import type { App } from '../../test/routines/harness/task.ts';
import { startProduct } from '../../test/support/product.ts';
import type { Arena, Contest, Side } from '../contest.ts';
import { drivePlaywrightMcp } from '../tools/drivers.ts';
import { checkDone, goalAt, stepsAt, type TaskStep, type ToolCall } from '../tools/wiki-task.ts';

/** The text of one request to the model. Pictures are not counted. */
interface Sent {
  /** Instructions and tools. */
  standing: string;
  conversation: string;
}

function toolsText(tools: { name: string; description?: string; inputSchema: unknown }[]): string {
  return JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
}

function callFor(step: TaskStep, snapshot: string): ToolCall {
  const call = step(snapshot);
  if (!call) throw new Error(`The next step's target is not in:\n${snapshot}`);
  return call;
}

function falseIfStale(error: Error): false {
  if (!error.message.includes('not found in the current page snapshot')) throw error;
  return false;
}

/** What the product really sends, to a stand-in that answers with the task's steps. */
async function sentByOurs(wiki: App): Promise<Sent[]> {
  await using held = new AsyncDisposableStack();
  const model = held.adopt(await startGemini(), (each) => each.close());
  const { api } = held.adopt(await startProduct({ ...model.settings, WL_LOG_LEVEL: 'warn' }), (each) => each.stop());
  const replies = stepsAt(wiki.url).map((step) => ({ page }: { page: string }): Reply => ({
    calls: [callFor(step, page)],
  }));
  model.script([...replies, done('It is all done.')]);
  let run = await api.send((await api.startSession()).id, goalAt(wiki.url));
  while (run.status === 'queued' || run.status === 'running') run = await api.settled(run);
  if (run.status !== 'succeeded') throw new Error(`The run is ${run.status}: ${model.faults[0] ?? run.message}`);
  await checkDone(wiki);

  return model.requests.map(({ body, tools, text }) => {
    const calls = body.contents.flatMap(({ parts }) => parts.flatMap(({ functionCall }) => functionCall ?? []));
    return {
      standing:
        body.systemInstruction?.parts.map((part) => part.text).join('') +
        toolsText(tools.map(({ parametersJsonSchema, ...tool }) => ({ ...tool, inputSchema: parametersJsonSchema }))),
      conversation: text + calls.map(({ name, args }) => JSON.stringify({ name, args })).join(''),
    };
  });
}

/** What a client of Playwright MCP would send, with no instructions of its own, if it kept every answer. */
async function sentByPeer(wiki: App): Promise<Sent[]> {
  await using driver = await drivePlaywrightMcp();
  const { tools } = await driver.client.listTools();
  const standing = toolsText(tools);
  const sent = [{ standing, conversation: goalAt(wiki.url) }];
  let snapshot = '';
  async function make(call: ToolCall): Promise<void> {
    const answer = await driver.call(call.name, call.args);
    if (answer.includes('### Snapshot')) snapshot = answer;
    sent.push({ standing, conversation: sent.at(-1)?.conversation + JSON.stringify(call) + answer });
  }
  for (const step of stepsAt(wiki.url)) {
    // Typing answers with no snapshot. One is asked for only if the last will not do, and the try is not counted.
    const call = step(snapshot);
    if (call && (await make(call).then(() => true, falseIfStale))) continue;
    await make({ name: 'browser_snapshot', args: {} });
    await make(callFor(step, snapshot));
  }
  await checkDone(wiki);
  return sent;
}

const players = { ours: sentByOurs, peer: sentByPeer };

function thousands(texts: string[]): number[] {
  return [texts.join('').length / 1000];
}

/** All the text in all the requests of a 20-step task in TiddlyWiki. */
export const contest: Contest = {
  goals: { model_input: { unit: '1,000 characters', atMost: 0.2 } },
  async open(): Promise<Arena> {
    const wiki = await tiddlyWiki();
    return {
      async takeTurn(side: Side): Promise<Record<string, number[]>> {
        await wiki.reset(new Design());
        const sent = await players[side](wiki);
        return {
          model_input: thousands(sent.map(({ standing, conversation }) => standing + conversation)),
          model_input_of_conversation: thousands(sent.map(({ conversation }) => conversation)),
          model_requests: [sent.length],
        };
      },
      [Symbol.asyncDispose]: async (): Promise<void> => void (await wiki.stop()),
    };
  },
};
