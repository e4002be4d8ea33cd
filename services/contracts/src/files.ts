import { z } from 'zod';
import { Id, ListQuery, openEnum, Timestamp } from './common.ts';

/** What a run returns for a file output. Its bytes are at `GET /files/:id/content`. */
export const FileRef = z
  .object({
    id: Id,
    /** Without folders. A site may have chosen it. */
    name: z.string(),
    mediaType: z.string(),
    bytes: z.number().int(),
  })
  .meta({ id: 'FileRef' });
export type FileRef = z.infer<typeof FileRef>;

export const UserFile = FileRef.extend({
  source: openEnum(['upload', 'download']),
  /** For a download: where it came about. */
  sessionId: Id.optional(),
  runId: Id.optional(),
  createdAt: Timestamp,
}).meta({ id: 'UserFile' });
export type UserFile = z.infer<typeof UserFile>;

export const FileQuery = ListQuery.extend({
  source: UserFile.shape.source.optional(),
  sessionId: Id.optional(),
  runId: Id.optional(),
});
export type FileQuery = z.infer<typeof FileQuery>;

/** A page asks the person for a file. */
export const FileChooser = z
  .object({
    id: Id,
    multiple: z.boolean(),
    /** The field's `accept` attribute. */
    accept: z.string().optional(),
    origin: z.string(),
  })
  .meta({ id: 'FileChooser' });
export type FileChooser = z.infer<typeof FileChooser>;

export const ChooseFilesRequest = z.strictObject({
  chooserId: Id,
  fileIds: z.array(Id).max(100).describe('None cancels.'),
});
export type ChooseFilesRequest = z.infer<typeof ChooseFilesRequest>;

/** An output that is a file, as opposed to text, a list or a table. */
export function isFileRef(value: unknown): value is FileRef {
  return FileRef.safeParse(value).success;
}
