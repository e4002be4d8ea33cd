import type { AgentTask, Routine } from '@watch-and-learn/contracts';
import type { Model } from '../model/index.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import type { Retrieval } from '../retrieval/index.ts';
import type { Progress, RunContext } from '../runs/context.ts';
import type { ModelUsage } from '../usage/usage.ts';
import { askModel } from './ask-model.ts';
import { nextCall } from './conversation.ts';
import type { DemoImage } from './demo-images.ts';
import { downloadOutputs } from './files.ts';
import { makeCall } from './make-call.ts';
import { createRoutineFrames, type FrameSource } from './pictures.ts';
import { rememberWording, type WordingKeeper } from './remember.ts';
import type { SimilarRoutine } from './request.ts';
import { routineToolName } from './routine-tools.ts';

export { newAgentTask } from './conversation.ts';
export { loadDemoImages } from './demo-images.ts';
export { resumeAgent, steerAgent } from './interruptions.ts';

export interface Agent {
  /** Takes one step: the search for similar routines, one model call, or one tool call. */
  advance(task: AgentTask, context: RunContext): Promise<Progress<AgentTask>>;
}

interface AgentParts {
  model: Model | undefined;
  retrieval: Pick<Retrieval, 'similar' | 'withThoseOfSite'>;
  routines: WordingKeeper;
  frames: FrameSource;
  demoImages: DemoImage[];
  preferences: Pick<UserPreferences, 'of'>;
  usage: Pick<ModelUsage, 'refusal'>;
}

function withoutModel(nearest: Routine[]): Progress<AgentTask> {
  const offer =
    nearest.length > 0
      ? `The nearest ${nearest.length === 1 ? 'routine is' : 'routines are'} ${new Intl.ListFormat('en-GB').format(nearest.map(({ description }) => `“${description}”`))}.`
      : 'You can teach it to me by doing it once.';
  const message =
    `That fits no routine and no plain command, and I have no model to work it out with. ${offer} ` +
    'To turn the agent on, set GEMINI_API_KEY in .env or the environment and start again; ' +
    'keys are at https://aistudio.google.com/apikey. For a model of your own, set OPENAI_BASE_URL and OPENAI_MODEL.';
  return {
    status: 'failed',
    error: { code: 'no_model', message },
    suggestions: nearest.map(({ id, description }) => ({ routineId: id, description })),
  };
}

export function createAgent({ model, retrieval, routines, frames, demoImages, usage, preferences }: AgentParts): Agent {
  const framesOf = createRoutineFrames(frames);

  async function loadSimilar(task: AgentTask, context: RunContext): Promise<SimilarRoutine[]> {
    const loaded = await Promise.all(
      (task.similar ?? []).map(async ({ routineId, tool }) => {
        const routine = await routines.get(context.ownerId, routineId);
        return routine ? [{ routine: await context.conceal(routine), tool, frames: await framesOf(routine) }] : [];
      }),
    );
    return loaded.flat();
  }

  async function advance(task: AgentTask, context: RunContext): Promise<Progress<AgentTask>> {
    if (!model || !task.similar) {
      const nearest = await retrieval.similar(context.ownerId, task.goal, context.signal);
      if (!model) return withoutModel(nearest);
      const { page } = await context.state();
      const offered = await retrieval.withThoseOfSite(context.ownerId, nearest, page.url);
      const similar = (await context.conceal(offered)).map((routine, index) => ({
        routineId: routine.id,
        tool: routineToolName(routine, index),
      }));
      return { status: 'continue', task: { ...task, similar } };
    }
    const call = nextCall(task);
    if (call) {
      const { askBeforeRiskyActions, ...locale } = await preferences.of(context.ownerId);
      return makeCall(task, call, context, { routines, asksFirst: askBeforeRiskyActions, locale });
    }
    const refusal = await usage.refusal(context.ownerId);
    if (refusal) return { status: 'failed', error: refusal };
    return askModel(task, context, model, { demoImages, similar: await loadSimilar(task, context) });
  }

  return {
    async advance(task, context): Promise<Progress<AgentTask>> {
      const progress = await advance(task, context);
      if (progress.status !== 'succeeded') return progress;
      await rememberWording(task, context.ownerId, routines, await preferences.of(context.ownerId));
      return { ...progress, outputs: { ...downloadOutputs(await context.files.inSession()), ...progress.outputs } };
    },
  };
}
