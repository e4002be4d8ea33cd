import { z } from 'zod';
import { Id, Timestamp } from './common.ts';
import { FileRef } from './files.ts';
import { Run, RunStep } from './runs.ts';
import { Controller, Session } from './sessions.ts';
import { ShownStep } from './steps.ts';

/**
 * Everything that happens in a session. Read in order from the first, these give its whole state:
 * a session, run or step replaces the one with the same id.
 */
export const EventBody = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session.updated'), session: Session }),
  z.object({ type: z.literal('message'), role: z.enum(['user', 'assistant']), text: z.string(), runId: Id }),
  z.object({ type: z.literal('run.updated'), run: Run.omit({ steps: true }) }),
  z.object({ type: z.literal('run.step'), runId: Id, step: RunStep }),
  /** Ends a deleted run, and stands in for each of its earlier events, so that numbers keep their places. */
  z.object({ type: z.literal('run.deleted'), runId: Id }),
  /** They come with the user's next message. */
  z.object({ type: z.literal('files.attached'), files: z.array(FileRef) }),
  /** It is among the user's files. */
  z.object({ type: z.literal('download.finished'), file: FileRef, runId: Id.optional() }),
  z.object({ type: z.literal('download.failed'), name: z.string(), message: z.string() }),
  /** Something done with a browser tool of `/mcp`. */
  z.object({ type: z.literal('client.step'), step: RunStep }),
  /** Something done by hand outside a recording. */
  z.object({ type: z.literal('person.step'), step: ShownStep }),
  z.object({ type: z.literal('recording.started'), recordingId: Id, startUrl: z.string() }),
  z.object({ type: z.literal('recording.step'), recordingId: Id, step: ShownStep, by: Controller.optional() }),
  /** A `person.step` or `recording.step` turned out to be part of another, as the click that focuses a field. */
  z.object({ type: z.literal('step.withdrawn'), stepId: Id }),
  /** With no `routine`, it was discarded. */
  z.object({
    type: z.literal('recording.ended'),
    recordingId: Id,
    routine: z.object({ id: Id, description: z.string() }).optional(),
    /** The session ended first. */
    interrupted: z.boolean().optional(),
  }),
]);
export type EventBody = z.infer<typeof EventBody>;

/** `seq` counts from 1 with no gaps. Clients skip types they do not know. */
export const SessionEvent = z
  .intersection(z.object({ seq: z.number().int(), at: Timestamp }), EventBody)
  .meta({ id: 'SessionEvent', description: 'One entry of a session’s log.' });
export type SessionEvent = z.infer<typeof SessionEvent>;
