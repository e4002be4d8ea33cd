import {
  type ImportedRoutine,
  type Lesson,
  limits,
  ProblemError,
  type RecorderFile,
  type RoutineFile,
} from '@watch-and-learn/contracts';
import type { KnownSecrets } from '../../secrets/known-secrets.ts';
import { portable, withoutSecrets } from '../export/portable.ts';
import { redescribeRoutine } from '../learning/index.ts';
import type { Library } from '../library.ts';
import { faultIn } from './agreement.ts';
import { unusable } from './recognize.ts';
import { readRecording } from './recording.ts';
import { readRoutineFile } from './routine-file.ts';

function secretWarnings({ parameters }: Lesson): string[] {
  return parameters
    .filter(({ secret }) => secret)
    .map(
      ({ label, origin }) =>
        `It types the secret “${label}” on ${origin}. No value was kept: a run uses your saved secret for that site, or asks.`,
    );
}

/** Someone else may have written the file, so nothing that it says is stored unchecked. */
export async function importRoutine(
  ownerId: string,
  file: RoutineFile | RecorderFile,
  description: string | undefined,
  { library, known }: { library: Library; known: KnownSecrets },
): Promise<ImportedRoutine> {
  const isOurs = 'format' in file;
  const { lesson, tags, pictures, warnings } = isOurs ? readRoutineFile(file) : readRecording(file, description);
  if (Buffer.byteLength(JSON.stringify(lesson)) > limits.requestBytes) {
    throw new ProblemError('too_large', `Without its pictures, a routine may have up to ${limits.requestBytes} bytes.`);
  }
  const fault = faultIn(lesson);
  if (fault) throw unusable(`This routine cannot be imported. ${fault}`);
  const worded = isOurs && description ? { ...lesson, ...redescribeRoutine(lesson, { description }) } : lesson;
  const safe = withoutSecrets(portable(worded), known);
  const routine = await library.add(ownerId, safe, known.conceal(tags), pictures, 'imported');
  return { ...routine, warnings: [...secretWarnings(safe), ...warnings] };
}
