import { type AgentTask, limits } from '@watch-and-learn/contracts';
import { type Model, ModelError } from '../model/index.ts';
import type { Progress, RunContext } from '../runs/context.ts';
import { summarizeCall, typesText } from './call-summary.ts';
import { addTurn } from './conversation.ts';
import type { DemoImage } from './demo-images.ts';
import { judgeText } from './endings.ts';
import { buildRequest, type SimilarRoutine } from './request.ts';

interface Examples {
  demoImages: DemoImage[];
  similar: SimilarRoutine[];
}

/** Takes a fresh look at the page, and adds the model's reply to the task. */
export async function askModel(
  task: AgentTask,
  context: RunContext,
  model: Model,
  examples: Examples,
): Promise<Progress<AgentTask>> {
  if (task.iterations >= limits.agentIterations) {
    const message = `I stopped after ${limits.agentIterations} turns without finishing. The page is as I left it: tell me how to go on.`;
    return { status: 'failed', error: { code: 'too_many_iterations', message } };
  }

  const [history, browserTools, observation, savedSecrets, files] = await Promise.all([
    context.history(),
    context.tools(),
    context.observe(),
    context.savedSecrets(),
    context.files.inSession().then((found) => context.conceal(found)),
  ]);
  const request = buildRequest(task, { ...examples, history, browserTools, observation, savedSecrets, files });
  try {
    const reply = await model.reply(request, { signal: context.signal, onUsage: (usage) => context.addUsage(usage) });
    if (reply.calls.length === 0) return judgeText(addTurn(task, { ...reply, calls: [] }), reply.text);

    // They only word the summaries, so the reply is not given up for them.
    const elements =
      reply.calls.some(typesText) && !observation.dialog ? await context.elements().catch(() => undefined) : undefined;
    const page = { snapshot: observation.snapshot, elements, files };
    const calls = reply.calls.map((call) => ({ ...call, summary: summarizeCall(call, page) }));
    return { status: 'continue', task: addTurn(task, { ...reply, calls }) };
  } catch (error) {
    if (error instanceof ModelError) return { status: 'failed', error: { code: error.code, message: error.message } };
    throw error;
  }
}
