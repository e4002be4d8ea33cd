/**
 * Lets a person, or any other model, play Gemini, to try the agent's prompt and tools with no key.
 *
 *   node test/stand-ins/relay.ts FOLDER [PORT]
 *
 * Start the product with the two settings that it prints. Each request passes the strict stand-in's checks, and then
 * appears as FOLDER/001/request.txt, with its pictures beside it; latest.txt has only what is new since the last reply.
 * Answer by writing FOLDER/001/reply.json, one of:
 *
 *   {"calls": [{"name": "browser_click", "args": {"target": "e12"}}]}
 *   {"calls": [{"name": "finish", "args": {"outcome": "done", "message": "Saved."}}]}
 *   {"text": "A plain answer."}
 *
 * A reply that cannot be read is explained in reply-error.txt, and can be written again. The product gives up on an
 * attempt after a minute and sends the same request up to three times more. Those keep the same folder, so there are
 * four minutes to answer.
 */
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Content } from './gemini-rules.ts';
import { type GeminiRequest, type Reply, startGemini } from './gemini.ts';

const ReplyFile = z.strictObject({
  text: z.string().optional(),
  calls: z.array(z.strictObject({ name: z.string(), args: z.record(z.string(), z.unknown()).optional() })).optional(),
});

async function writeRequest({ body, tools, images }: GeminiRequest, folder: string) {
  const imagePath = (number: number) => path.join(folder, `image-${number}.jpg`);
  let imagesShown = 0;
  const showPart = ({ text, functionCall: call, functionResponse: result }: Content['parts'][number]): string => {
    if (call) return `[call ${call.name}] ${JSON.stringify(call.args)}`;
    if (!result) return text ?? `[picture ${imagePath(++imagesShown)}]`;
    const heading = `[${Object.keys(result.response).join()} of ${result.name}]`;
    return [heading, ...Object.values(result.response), ...(result.parts ?? []).map(showPart)].join('\n');
  };
  const instructions = body.systemInstruction?.parts.map(showPart).join('\n');
  const turns = body.contents.map(({ role, parts }) => `===== ${role} =====\n${parts.map(showPart).join('\n\n')}`);
  const declared = tools.map(
    (tool) => `${tool.name}: ${tool.description}\n${JSON.stringify(tool.parametersJsonSchema)}`,
  );

  await mkdir(folder, { recursive: true });
  await Promise.all(images.map((image, index) => writeFile(imagePath(index + 1), image)));
  await writeFile(path.join(folder, 'latest.txt'), `${turns.at(-1)}\n`);
  const sections = [`===== system =====\n${instructions}`, '===== tools =====', ...declared, ...turns];
  await writeFile(path.join(folder, 'request.txt'), `${sections.join('\n\n')}\n`);
}

async function awaitReply(folder: string, hungUp: AbortSignal): Promise<Reply> {
  while (!hungUp.aborted) {
    const written = await readFile(path.join(folder, 'reply.json'), 'utf8').catch(() => '');
    try {
      if (written) return ReplyFile.parse(JSON.parse(written));
    } catch (error) {
      await writeFile(path.join(folder, 'reply-error.txt'), String(error));
    }
    await sleep(100);
  }
  return 'hang';
}

export async function startRelay(root: string, port = 0) {
  await mkdir(root, { recursive: true });
  let count = (await readdir(root)).length;
  let unanswered: string | undefined;

  const gemini = await startGemini({ port });
  gemini.script([], async (request) => {
    const body = JSON.stringify(request.body);
    if (body !== unanswered) count += 1;
    unanswered = body;
    const folder = path.resolve(root, String(count).padStart(3, '0'));
    await writeRequest(request, folder);
    const reply = await awaitReply(folder, request.hungUp);
    if (reply !== 'hang') unanswered = undefined;
    return reply;
  });
  return gemini;
}

if (import.meta.main) {
  const [root, port] = process.argv.slice(2);
  if (!root) throw new Error('Usage: node test/stand-ins/relay.ts FOLDER [PORT]');
  const { settings } = await startRelay(root, Number(port ?? 0));
  for (const [name, value] of Object.entries(settings)) console.log(`${name}=${value}`);
}
