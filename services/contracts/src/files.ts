import { z } from 'zod';
import { Id, ListQuery, openEnum, Timestamp } from './common.ts';

export const FileRef = z
  .object({
    id: Id,
    name: z.string().describe('Without folders. A site may have chosen it.'),
    mediaType: z.string(),
    bytes: z.number().int(),
  })
  .meta({ id: 'FileRef', description: 'A file. Its bytes are at `GET /files/:id/content`.' });
export type FileRef = z.infer<typeof FileRef>;

export const UserFile = FileRef.extend({
  source: openEnum(['upload', 'download']),
  sessionId: Id.optional().describe('For a download: where it came about.'),
  runId: Id.optional(),
  createdAt: Timestamp,
}).meta({ id: 'UserFile', description: 'A file that was uploaded, or that a browser downloaded.' });
export type UserFile = z.infer<typeof UserFile>;

export const StoredFile = UserFile.extend({
  ownerId: Id,
  /** Its name in lower case. */
  nameKey: z.string(),
  /** A `partial` one is being written or erased, and nobody sees it. */
  state: z.enum(['partial', 'whole']),
  chunks: z.number().int(),
  sha256: z.string(),
});
export type StoredFile = z.infer<typeof StoredFile>;

export const FileQuery = ListQuery.extend({
  source: UserFile.shape.source.optional(),
  sessionId: Id.optional(),
  runId: Id.optional(),
});
export type FileQuery = z.infer<typeof FileQuery>;

export const FileChooser = z
  .object({
    id: Id,
    multiple: z.boolean(),
    accept: z.string().optional().describe("The field's `accept` attribute."),
    origin: z.string(),
  })
  .meta({ id: 'FileChooser', description: 'A page asks the person for a file.' });
export type FileChooser = z.infer<typeof FileChooser>;

export const ChooseFilesRequest = z.strictObject({
  chooserId: Id,
  fileIds: z.array(Id).max(100).describe('None cancels.'),
});
export type ChooseFilesRequest = z.infer<typeof ChooseFilesRequest>;

/** Such as `1.5 MB`, counting in steps of 1,024 as file managers do. */
export function fileSize(bytes: number): string {
  const step = [0, 1, 2, 3].find((each) => bytes < 1024 ** (each + 1)) ?? 4;
  const unit = [bytes === 1 ? 'byte' : 'bytes', 'KB', 'MB', 'GB', 'TB'][step];
  return `${Number((bytes / 1024 ** step).toFixed(1))} ${unit}`;
}

/** An output that is a file, as opposed to text, a list or a table. */
export function isFileRef(value: unknown): value is FileRef {
  return FileRef.safeParse(value).success;
}
