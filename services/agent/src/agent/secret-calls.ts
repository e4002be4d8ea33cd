/** The model's use of secrets: it names a field and a secret, and the value goes to the browser process past it. */
import type { AgentCall, AgentTask, Intent, SavedSecret, Target } from '@watch-and-learn/contracts';
import { captionOf, summarizeStep } from '../routines/step-summary.ts';
import type { Progress, RunContext } from '../runs/context.ts';
import { askFor, kindFor, savedByName } from '../secrets/needs.ts';
import { describeResult } from './browser-tools.ts';
import { callKey } from './conversation.ts';
import { settleCall } from './endings.ts';
import type { UseSecret } from './own-tools.ts';

type Field = NonNullable<Intent['element']> & { target: Target };

function refuse(task: AgentTask, text: string): Progress<AgentTask> {
  return settleCall(task, { status: 'failed', text: `Not done: ${text}` });
}

async function fieldAt(reference: string, context: RunContext): Promise<Field | undefined> {
  const [intent] = await context.intents({ kind: 'tool', name: 'browser_hover', arguments: { target: reference } });
  return intent?.element && intent.action.type === 'hover'
    ? { ...intent.element, target: intent.action.target }
    : undefined;
}

async function typeInto(
  { target, handle, origin }: Field,
  { heldAs, saved }: { heldAs: string; saved?: SavedSecret },
  task: AgentTask,
  call: AgentCall,
  context: RunContext,
): Promise<Progress<AgentTask>> {
  const key = callKey(task, call);
  const action = { type: 'type', target, value: '', secret: { name: heldAs, origin } } as const;
  const step = { id: key, action, effects: [] };
  const result = await context.act(key, summarizeStep(action, saved?.name), { kind: 'step', step, handle });
  if (result.failure?.code === 'browser_lost') return { status: 'failed', error: result.failure };
  return settleCall(task, describeResult(call, result));
}

function lacking(name: string, origin: string, all: SavedSecret[]): string {
  const here = all.filter((secret) => secret.origin === origin).map((secret) => secret.name);
  const elsewhere = all.some((secret) => secret.name.toLowerCase() === name.toLowerCase());
  return [
    elsewhere
      ? 'that secret belongs to another origin than this field, and is typed only there.'
      : 'there is no such saved secret.',
    here.length > 0
      ? `For this field's origin there are: ${here.join(', ')}.`
      : "There is none for this field's origin.",
    'If the task needs one here, use ask_for_secret.',
  ].join(' ');
}

/** Carries out `type_secret` and `ask_for_secret`. */
export async function useSecret(
  task: AgentTask,
  call: AgentCall,
  { target, name }: UseSecret,
  context: RunContext,
): Promise<Progress<AgentTask>> {
  const field = await fieldAt(target, context);
  if (!field) return refuse(task, 'that reference is not on the page. Take one from the newest snapshot.');
  const { origin } = field;
  const need = { name, origin, label: captionOf(field.target) ?? name, kind: kindFor(field.target) };
  const given = task.givenSecrets?.findLast((secret) => secret.name === name && secret.origin === origin);
  if (given?.forCall === callKey(task, call)) return typeInto(field, given, task, call, context);
  if (call.name === 'ask_for_secret') {
    if (field.target.tag !== 'input') return refuse(task, 'that is not a field for a secret.');
    return { status: 'waiting', task, waitingFor: askFor(need) };
  }

  const all = await context.savedSecrets();
  const saved = savedByName(all, need);
  const isCode = !given && saved?.kind === 'totp' && field.target.tag === 'input';
  if ((given ?? saved) && !field.secret && !isCode) {
    return refuse(task, 'a secret is typed only into a password, one-time code or card field, and that is none.');
  }
  if (given) return typeInto(field, given, task, call, context);
  if (!saved) return refuse(task, lacking(name, origin, all));
  if (saved.locked) return { status: 'waiting', task, waitingFor: { ...askFor(need, saved), parameter: name } };
  const heldAs = await context.handOver(saved, { secretFieldsOnly: !isCode });
  return typeInto(field, { heldAs, saved }, task, call, context);
}
