import {
  type ExportQuery,
  limits,
  type Routine,
  type RoutineFile,
  routineFileFormat,
  routineFileVersion,
} from '@watch-and-learn/contracts';
import type { KnownSecrets } from '../../secrets/known-secrets.ts';
import type { Frames } from '../../store/store.ts';
import { readHelpers } from './helpers.ts';
import { playwrightScript } from './playwright-script.ts';
import { portable, withoutSecrets } from './portable.ts';

export interface Exported {
  name: string;
  type: string;
  text: string;
}

/** From the wording's fixed words, so that it names no taught value, and is safe in a header and in a shell. */
function fileStem([wording = []]: Routine['wordings']): string {
  const fixed = wording.filter((part) => typeof part === 'string').join(' ');
  const words = fixed
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.slice(0, 6).join('-').slice(0, 60) ?? 'routine';
}

/** By step id. Those that would make the file too large to import are left out. */
async function picturesOf({ ownerId, steps }: Routine, frames: Frames): Promise<Map<string, string>> {
  const pictures = new Map<string, string>();
  let room = limits.routineFileBytes - 4 * limits.requestBytes;
  for (const { id, frameId } of steps) {
    const jpeg = frameId ? await frames.read(ownerId, frameId) : undefined;
    const picture = jpeg ? Buffer.from(jpeg).toString('base64') : '';
    room -= picture.length;
    if (picture && room >= 0) pictures.set(id, picture);
  }
  return pictures;
}

/** `routine` is as the caller sees it: a teammate's has no pictures. */
export async function exportRoutine(
  routine: Routine,
  format: ExportQuery['format'],
  { frames, known }: { frames: Frames; known: KnownSecrets },
): Promise<Exported> {
  const lesson = withoutSecrets(portable(routine), known);
  const stem = fileStem(lesson.wordings);
  if (format === 'playwright') {
    const name = `${stem}.mjs`;
    return { name, type: 'text/javascript', text: playwrightScript(lesson, name, await readHelpers()) };
  }
  const pictures = await picturesOf(routine, frames);
  const file: RoutineFile = {
    format: routineFileFormat,
    formatVersion: routineFileVersion,
    ...lesson,
    tags: known.conceal(routine.tags),
    steps: lesson.steps.map((step) => ({ ...step, picture: pictures.get(step.id) })),
  };
  return { name: `${stem}.json`, type: 'application/json', text: `${JSON.stringify(file, null, 2)}\n` };
}
