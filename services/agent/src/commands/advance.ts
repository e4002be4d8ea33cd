import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, CommandTask, Failure, PageElement, PageInfo } from '@watch-and-learn/contracts';
import { captionOf, quote, summarizeStep } from '../routines/step-summary.ts';
import { isRefusal } from '../routines/wording/english.ts';
import type { Progress, Resumption, RunContext } from '../runs/context.ts';
import { askFor, kindFor, savedByName } from '../secrets/needs.ts';
import {
  type AimedCommand,
  type Chosen,
  chooseAction,
  describeCommand,
  isAimed,
  sought,
  targetsFor,
} from './actions.ts';
import { fulfils, isOvertaken, leadsOn } from './by-hand.ts';
import { askWhich, narrowByAnswer, withRowName } from './targets/question.ts';

type CommandProgress = Progress<CommandTask>;

/** Pauses between looks at a page that may still be rendering, in milliseconds. */
const pauses = [100, 200, 300, 400, 500, 500, 1_000];
/** Most pages have no search box, and the search engine is a fair answer. */
const pausesBeforeEngine = pauses.slice(0, 3);
const mostAttempts = 3;

/** Either chooses what to do for the next command, or does what was chosen. */
export async function advanceCommands(task: CommandTask, context: RunContext): Promise<CommandProgress> {
  const command = task.commands[task.position];
  if (!command) return { status: 'succeeded', message: reply(task) };
  if (task.answer !== undefined && isRefusal(task.answer) && !picks(task, task.answer)) {
    return { status: 'failed', error: { code: 'cancelled', message: 'I left the rest undone, as you asked.' } };
  }

  const byHand = task.handActions.findIndex((action) => fulfils(action, command, task.candidates));
  const handAction = task.handActions[byHand];
  if (handAction) {
    await context.skip(`${keyOf(task)}:by-hand`, describeCommand(command));
    const moved = moveOn(task, `${summarizeStep(handAction)} (you did this by hand)`, handAction);
    return { status: 'continue', task: { ...moved, handActions: task.handActions.toSpliced(byHand, 1) } };
  }
  if (isOvertaken(task)) {
    const summary = describeCommand(command);
    await context.skip(`${keyOf(task)}:passed`, summary);
    return { status: 'continue', task: moveOn(task, `left out, as you had gone past it: ${summary}`) };
  }

  if (task.chosen) return perform(task, task.chosen, context);
  if (isAimed(command)) return aim(task, command, context);
  return perform(task, { action: command, summary: summarizeStep(command) }, context);
}

export function resumeCommands(task: CommandTask, { waitedFor, text, handSteps }: Resumption): CommandTask {
  const handActions = [...task.handActions, ...handSteps.map(({ action }) => action)];
  const command = task.commands[task.position];
  if (waitedFor.secret && text && command?.type === 'type') {
    const commands = task.commands.with(task.position, { ...command, saved: undefined, secret: text });
    return { ...task, commands, handActions };
  }
  return { ...task, answer: text?.trim() || task.answer, handActions };
}

/** Whether the text replies to the task's question of which target was meant, and is no new request. */
export function answersQuestion(task: CommandTask, text: string): boolean {
  return task.candidates !== undefined && (picks(task, text) || isRefusal(text));
}

function picks({ candidates = [] }: CommandTask, text: string): boolean {
  return narrowByAnswer(text, candidates).length > 0;
}

async function aim(task: CommandTask, command: AimedCommand, context: RunContext): Promise<CommandProgress> {
  const fallbackUrl = command.type === 'search' ? command.fallbackUrl : undefined;
  let found = await lookFor(command, fallbackUrl ? pausesBeforeEngine : pauses, context);
  if (task.candidates && task.answer !== undefined) {
    const meant = narrowByAnswer(task.answer, task.candidates);
    const present = found.filter(({ handle }) => meant.some((candidate) => candidate.handle === handle));
    if (present.length > 0) found = present;
  }

  const looked = { ...task, answer: undefined, candidates: undefined };
  const [element] = found;
  if (!element) {
    if (!fallbackUrl)
      return stuck(task, { code: 'target_not_found', message: `I could not find ${sought(command)} on the page.` });
    const action: Action = { type: 'navigate', url: fallbackUrl };
    return { status: 'continue', task: { ...looked, chosen: { action, summary: summarizeStep(action) } } };
  }
  if (found.length > 1) {
    const candidates = found.map(({ handle, target }) => ({ handle, target }));
    const message = askWhich(
      sought(command),
      found.map(({ target }) => target),
    );
    return { status: 'waiting', task: { ...looked, candidates }, waitingFor: { reason: 'help', message } };
  }
  if (element.disabled)
    return stuck(task, { code: 'target_blocked', message: `I found ${sought(command)}, but it is disabled.` });
  if (command.type === 'type' && command.saved) return aimSaved(looked, command.saved, element, context);
  return { status: 'continue', task: { ...looked, chosen: chooseAction(command, element) } };
}

async function aimSaved(
  task: CommandTask,
  name: string,
  element: PageElement,
  context: RunContext,
): Promise<CommandProgress> {
  const { target, origin, handle } = element;
  const need = { name, origin, label: captionOf(target) ?? name, kind: kindFor(target) };
  const saved = savedByName(await context.savedSecrets(), need);
  if (!saved || saved.locked) {
    const question = askFor(need, saved);
    const lack = saved ? '' : `You have no saved secret ${quote(name)} for ${origin}. `;
    return { status: 'waiting', task, waitingFor: { ...question, message: lack + question.message } };
  }
  const secret = { name: await context.handOver(saved, { secretFieldsOnly: false }), origin };
  const action: Action = { type: 'type', target, value: '', secret };
  return {
    status: 'continue',
    task: { ...task, chosen: { action, summary: summarizeStep(action, saved.name), handle } },
  };
}

async function lookFor(command: AimedCommand, waits: number[], context: RunContext): Promise<PageElement[]> {
  const look = async (): Promise<PageElement[]> => targetsFor(command, await context.elements()).map(withRowName);
  let found = await look();
  for (const wait of waits) {
    if (found.some(({ disabled }) => !disabled)) break;
    await sleep(wait, undefined, { signal: context.signal });
    found = await look();
  }
  return found;
}

async function perform(
  task: CommandTask,
  { action, summary, handle }: Chosen,
  context: RunContext,
): Promise<CommandProgress> {
  const key = keyOf(task);
  const { failure, acted, page, text } = await context.act(key, summary, {
    kind: 'step',
    step: { id: key, action, effects: [] },
    handle,
  });
  if (!failure) {
    // What the person did to a page says nothing about the next one.
    const handActions = leadsOn(action) ? [] : task.handActions;
    const moved = moveOn({ ...task, handActions }, text ? `${summary} (${text.replace(/\.$/, '')})` : summary, action);
    return moved.position < moved.commands.length
      ? { status: 'continue', task: moved }
      : { status: 'succeeded', message: reply(moved, page) };
  }

  const error = { code: failure.code, message: `${summary}: ${failure.message}` };
  // No model can bring back a site that is down, and what may have happened is not tried again.
  if (acted || failure.code === 'navigation_failed') return { status: 'failed', error: withDone(task, error) };
  const redrawn = failure.code === 'stale_reference' && task.attempt + 1 < mostAttempts;
  if (!redrawn && failure.code !== 'cancelled') return stuck(task, error);
  return { status: 'continue', task: { ...task, attempt: task.attempt + 1, chosen: undefined } };
}

function moveOn(task: CommandTask, summary: string, action?: Action): CommandTask {
  const { kind, id, text, position, handActions } = task;
  const searching = task.commands[position]?.type === 'search' && action?.type === 'type';
  const commands = searching
    ? task.commands.toSpliced(position + 1, 0, { type: 'press', key: 'Enter' })
    : task.commands;
  return {
    kind,
    id,
    text,
    commands,
    position: position + 1,
    attempt: 0,
    handActions,
    done: [...task.done, summary],
  };
}

function stuck(task: CommandTask, error: Failure): CommandProgress {
  const left = task.commands.slice(task.position).map(describeCommand).join('; ');
  const whole = withDone(task, error);
  return { status: 'stuck', error: whole, note: `${whole.message} Still to do: ${left}.` };
}

function withDone({ done }: CommandTask, { code, message }: Failure): Failure {
  return { code, message: done.length > 0 ? `${message} Done before that: ${done.join('; ')}.` : message };
}

function reply({ done }: CommandTask, page?: PageInfo): string {
  return `Done: ${done.join('; ')}.${page?.title ? ` The page is now ${quote(page.title)}.` : ''}`;
}

function keyOf({ id, position, attempt }: CommandTask): string {
  return `${id}:${position}:${attempt}`;
}
