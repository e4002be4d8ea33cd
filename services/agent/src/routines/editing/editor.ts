import {
  type Lesson,
  ProblemError,
  type ReteachRequest,
  type Routine,
  type RoutineEdit,
  type StoredRun,
  type User,
} from '@watch-and-learn/contracts';
import type { Services } from '../../api/services.ts';
import { readList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';
import { applyEdits } from './index.ts';
import { currentName } from './names.ts';
import { rangeOf, reteach, roundAt } from './reteach.ts';
import { refusal } from './soundness.ts';
import type { NamedFile } from './uploads.ts';

type Parts = Pick<Services, 'library' | 'teaching' | 'concealer' | 'runs' | 'sessionRecords' | 'files'>;

function newTextsIn(edit: RoutineEdit): string[] {
  return [
    'value' in edit ? edit.value : undefined,
    'name' in edit ? edit.name : undefined,
    'label' in edit ? edit.label : undefined,
  ].flatMap((text) => text ?? []);
}

/** The owner's files that the edits name, by the id or name given. */
async function filesNamedIn(edits: RoutineEdit[], routine: Routine, { files }: Parts): Promise<Map<string, NamedFile>> {
  const given = edits.flatMap((edit) => {
    if (edit.type !== 'make_fixed') return [];
    const name = currentName(routine.parameters, edit.parameter);
    return routine.parameters.some((each) => each.name === name && each.kind === 'file') ? (edit.value ?? []) : [];
  });
  const found = new Map<string, NamedFile>();
  for (const each of given) {
    const { id, name } = await files.resolve(routine.ownerId, each);
    found.set(each, { id, name });
  }
  return found;
}

export async function editRoutine(
  routine: Routine,
  edits: RoutineEdit[],
  ifMatch: string | undefined,
  parts: Parts,
): Promise<Routine> {
  const texts = edits.flatMap(newTextsIn);
  const concealed = await parts.concealer.concealed(routine.ownerId, texts);
  if (concealed.some((text, index) => text !== texts[index]))
    throw refusal('That holds one of your secrets, and a secret is never kept as text in a routine.');
  const files = await filesNamedIn(edits, routine, parts);
  return parts.library.rework(routine, ifMatch, (current) => applyEdits(current, edits, files));
}

/** With the taught values, so that the person finds the page as they knew it. In a list's round, it stops in the first. */
export function playUpTo(user: User, routine: Routine, request: ReteachRequest, { runs }: Parts): Promise<StoredRun> {
  const range = rangeOf(routine, request);
  if (range.start === 0) throw new ProblemError('invalid_request', 'No step comes before the first.');
  const { each } = roundAt(routine, range);
  const steps = routine.steps.slice(0, range.start);
  const used = steps.flatMap(({ slots = [], each = '' }) => [
    each,
    ...slots.flatMap(({ template }) => parametersIn(template)),
  ]);
  const parameters = routine.parameters
    .filter(({ name }) => used.includes(name))
    .map((parameter) => ({ ...parameter, required: parameter.secret }));
  const list = parameters.find(({ name }) => name === each);
  const values = list ? { [list.name]: (readList(list.example ?? '') ?? []).slice(0, 1) } : {};
  const opening = { ...routine, wordings: [[routine.description]], parameters, steps, partial: true };
  return runs.runRoutine(user, opening, values, { sessionId: request.sessionId });
}

export async function saveRetaught(
  routine: Routine,
  request: ReteachRequest,
  ifMatch: string | undefined,
  parts: Parts,
): Promise<Routine> {
  const session = await parts.sessionRecords.owned(routine.ownerId, request.sessionId);
  return parts.teaching.keep(session, '', (demonstration, frames) =>
    parts.library.rework(routine, ifMatch, (current): Lesson => reteach(current, request, demonstration), frames),
  );
}
