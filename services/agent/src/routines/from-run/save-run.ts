import {
  limits,
  ProblemError,
  redactor,
  type Routine,
  type SaveRunRequest,
  type StoredRun,
} from '@watch-and-learn/contracts';
import type { Services } from '../../api/services.ts';
import { learnRoutine } from '../learning/index.ts';
import { describeRun, secretsIn } from './description.ts';
import { trailFrameId } from './run-trails.ts';

function cannotSave(reason: string): ProblemError {
  return new ProblemError('run_not_savable', `This run cannot be saved as a routine. ${reason}`);
}

/** Makes a routine of what an agent's run did, as if it had been taught. */
export async function saveRun(
  finished: StoredRun,
  request: SaveRunRequest,
  {
    trails,
    concealer,
    library,
    store,
    secrets,
  }: Pick<Services, 'trails' | 'concealer' | 'library' | 'store' | 'secrets'>,
): Promise<Routine> {
  if (finished.status !== 'succeeded') throw cannotSave(`It is ${finished.status}, and has not succeeded.`);
  const run = await trails.settle(finished);
  // A secret may have been saved since.
  const trail = (await secrets.known(run.ownerId)).conceal(run.trail);
  const { demonstration, obstacle = 'The agent took no part in it.' } = trail ?? {};
  if (!demonstration) throw cannotSave(obstacle);
  if (request.description === undefined && run.text.length > limits.descriptionCharacters) {
    const detail = `description: is needed, since the run's message has over ${limits.descriptionCharacters} characters.`;
    throw new ProblemError('invalid_request', detail);
  }

  const [given] = await concealer.concealed(
    run.ownerId,
    request.description === undefined ? [] : [request.description],
  );
  const lesson = learnRoutine({ ...demonstration, description: describeRun(demonstration, run.text, given) });
  const redact = redactor([...secretsIn(run.text, demonstration.description).keys()]);
  const tags = (await concealer.concealed(run.ownerId, request.tags ?? [])).map((tag) => redact(tag));
  const frames = new Map<string, string | undefined>();
  for (const { id } of lesson.steps) {
    const jpeg = await store.frames.read(run.ownerId, trailFrameId(run, id));
    frames.set(id, jpeg && Buffer.from(jpeg).toString('base64'));
  }
  return library.add(run.ownerId, lesson, tags, frames);
}
