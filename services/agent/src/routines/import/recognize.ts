import {
  ProblemError,
  RecorderFile,
  RoutineFile,
  routineFileFormat,
  routineFileVersion,
} from '@watch-and-learn/contracts';
import type { z } from 'zod';

/** A routine's own deepest value is nine down. */
const deepest = 32;

export function unusable(detail: string): ProblemError {
  return new ProblemError('invalid_request', detail);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  return isObject(value) && (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)));
}

function requireShape(schema: z.ZodType, body: unknown, kind: string): void {
  const issues = schema.safeParse(body).error?.issues.slice(0, 3);
  const faults = issues?.map(({ path, message }) => `${path.join('.')}: ${message}`);
  if (faults) throw unusable(`This ${kind} is damaged. ${faults.join('; ')}`);
}

/** Refuses, in its own terms, anything but a whole routine file or recording. */
export function recognize(body: unknown, maxSteps: number): void {
  if (isDeeperThan(deepest, body)) throw unusable(`The file is nested more than ${deepest} levels deep.`);
  const { format, formatVersion, title, steps } = isObject(body) ? body : {};
  const isOurs = format === routineFileFormat;
  if (
    !isOurs &&
    (formatVersion !== undefined || format !== undefined || title === undefined || !Array.isArray(steps))
  ) {
    throw unusable('This is neither a routine exported as JSON nor a JSON file from the Recorder in Chrome DevTools.');
  }
  if (isOurs && typeof formatVersion === 'number' && formatVersion > routineFileVersion) {
    throw unusable(
      `This file has formatVersion ${formatVersion}, and this release reads up to ${routineFileVersion}. Upgrade Watch and Learn to import it.`,
    );
  }
  // A routine also has its opening step, and a recording two events for each key.
  const most = isOurs ? maxSteps + 1 : maxSteps * 4;
  if (Array.isArray(steps) && steps.length > most) {
    throw new ProblemError(
      'too_large',
      `The file has ${steps.length} steps, and may have ${most} (WL_MAX_RECORDED_STEPS).`,
    );
  }
  requireShape(isOurs ? RoutineFile : RecorderFile, body, isOurs ? 'routine file' : 'Chrome recording');
}
