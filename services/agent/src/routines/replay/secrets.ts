import type { ActionOf, RoutineTask, SavedSecret, Step, WaitingFor } from '@watch-and-learn/contracts';
import type { RunContext } from '../../runs/context.ts';
import { askFor, isNewPassword, kindFor, savedByKind, savedByName } from '../../secrets/needs.ts';
import { parametersIn } from '../wording/template.ts';

type Supply = { step: Step; saved?: SavedSecret } | { waitingFor: WaitingFor };

/** Whether the routine types no other secret of this kind on this origin, so that there is no mistaking them. */
function isOnlyOfItsKind({ target, secret }: ActionOf<'type'>, steps: Step[]): boolean {
  return !steps.some(
    ({ action: other }) =>
      other.type === 'type' &&
      other.secret !== undefined &&
      other.secret.name !== secret?.name &&
      other.secret.origin === secret?.origin &&
      kindFor(other.target) === kindFor(target) &&
      !isNewPassword(other.secret.name, steps),
  );
}

/** The step with the runner's own saved secret in it, if it needs one that the run was not given. */
export async function supplySecret(step: Step, task: RoutineTask, context: RunContext): Promise<Supply> {
  const { action, slots = [] } = step;
  const needed = slots.flatMap(({ template }) => parametersIn(template));
  const parameter = task.parameters.find(
    ({ name, secret }) => secret && needed.includes(name) && !Object.hasOwn(task.secretNames, name),
  );
  if (!parameter || action.type !== 'type') return { step };

  const origin = action.secret?.origin;
  const need = {
    name: parameter.savedAs ?? parameter.formerNames?.[0] ?? parameter.name,
    label: parameter.label,
    origin,
    kind: kindFor(action.target),
  };
  const all = await context.savedSecrets();
  const mayGuess = !isNewPassword(parameter.name, task.steps) && isOnlyOfItsKind(action, task.steps);
  const saved = savedByName(all, need) ?? (mayGuess ? savedByKind(all, need) : undefined);
  if (!saved || saved.locked) return { waitingFor: { ...askFor(need, saved), parameter: parameter.name } };

  // Someone else may have taught it, to have the runner's password posted as a comment.
  const name = await context.handOver(saved, { secretFieldsOnly: saved.kind === 'password' });
  return { saved, step: { ...step, action: { ...action, secret: { name, origin } } } };
}
