import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { FileRef, type UserFile } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { answer, defineTool, readOnly } from './tool.ts';

/** More would swamp a model's context. */
const mostInlineBytes = 2 ** 20;

export const fileTools = [
  defineTool({
    name: 'add_file',
    input: z
      .strictObject({
        name: z.string().describe('With its extension, such as prices.csv.'),
        content: z.string(),
        encoding: z.enum(['utf8', 'base64']).default('utf8'),
      })
      .refine(({ content, encoding }) => encoding === 'utf8' || z.base64().safeParse(content).success, 'Not base64.')
      .describe("Add a small file to your user's files, for a routine's file argument or browser_upload_file."),
    annotations: { destructiveHint: false },
    async call({ name, content, encoding }, caller) {
      return answer(
        FileRef.parse(await caller.api<UserFile>('POST', ['files'], Buffer.from(content, encoding), { name })),
      );
    },
  }),
  defineTool({
    name: 'get_file',
    input: z
      .strictObject({ fileId: z.string() })
      .describe('Fetch a file that was downloaded. One above 1 MiB comes only as an address, which takes your token.'),
    annotations: readOnly,
    async call({ fileId }, caller) {
      const { files } = caller.services;
      const file = FileRef.parse(await files.owned(caller.user.id, fileId));
      const uri = caller.address(`/api/v1/files/${encodeURIComponent(file.id)}/content`);
      const told = answer({ ...file, url: uri });
      if (file.bytes > mostInlineBytes) return told;
      const bytes = await buffer((await files.read(caller.user.id, file.id)).bytes);
      const body = isUtf8(bytes) ? { text: bytes.toString() } : { blob: bytes.toString('base64') };
      return { content: [...told.content, { type: 'resource', resource: { uri, mimeType: file.mediaType, ...body } }] };
    },
  }),
];
