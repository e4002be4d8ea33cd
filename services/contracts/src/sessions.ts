import { z } from 'zod';
import { Id, ListQuery, openEnum, PageInfo, Timestamp } from './common.ts';
import { FileChooser } from './files.ts';
import { ProfileName } from './profiles.ts';

export const SessionStatus = openEnum(['starting', 'ready', 'ended', 'failed']);
export type SessionStatus = z.infer<typeof SessionStatus>;

export const Controller = z.enum(['agent', 'person']);
export type Controller = z.infer<typeof Controller>;

export const Session = z
  .object({
    id: Id,
    status: SessionStatus,
    reason: z
      .string()
      .optional()
      .describe(
        'Why it is not ready, as one word: Deleted, ServiceStopped, BrowserLost, BrowserFailedToStart or a later one.',
      ),
    detail: z.string().optional().describe('The reason, for people.'),
    title: z.string().optional().describe('The start of its first message.'),
    profile: z.string().optional().describe('The profile that keeps its sign-ins.'),
    profileIsNew: z.boolean().optional().describe('Nothing had been saved under that name when the session took it.'),
    batchId: Id.optional().describe('The batch whose rows it runs. It takes no other work.'),
    controller: Controller,
    page: PageInfo.optional(),
    fileChooser: FileChooser.optional().describe('The page is asking the person for a file.'),
    activeRunId: Id.optional().describe('The run that a message would steer.'),
    createdAt: Timestamp,
    endedAt: Timestamp.optional(),
  })
  .meta({ id: 'Session', description: 'One browser and its chat.' });
export type Session = z.infer<typeof Session>;

export function isSessionOver(session: { status: SessionStatus }): boolean {
  return session.status === 'ended' || session.status === 'failed';
}

export const CreateSessionRequest = z.strictObject({ profile: ProfileName.optional() });
export type CreateSessionRequest = z.infer<typeof CreateSessionRequest>;

export const SessionQuery = ListQuery.extend({
  status: SessionStatus.optional(),
  batchId: Id.optional().describe('Only those of this batch; with `none`, only those of no batch.'),
});
export type SessionQuery = z.infer<typeof SessionQuery>;

/** On the reply of `GET /sessions/:id/frame`: when the picture was taken, in ISO 8601. */
export const capturedAtHeader = 'x-captured-at';
