import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { Choosers } from './choosers.ts';
import { Downloads, type DownloadsOptions } from './downloads.ts';
import { Uploads } from './uploads.ts';

/** Each way, there is room for this many files of the largest size. */
const largestFilesHeld = 10;

export interface Files {
  uploads: Uploads;
  choosers: Choosers;
  downloads: Downloads;
}

type FilesOptions = Omit<DownloadsOptions, 'totalBytes' | 'closeIfBlank'> & { tabs: BrowserTabs };

export async function createFiles({ tabs, ...options }: FilesOptions): Promise<Files> {
  const room = { folder: join(options.folder, 'files'), totalBytes: largestFilesHeld * options.fileBytes };
  await mkdir(room.folder);
  const uploads = new Uploads({ ...room, fileBytes: options.fileBytes });
  const downloads = new Downloads({ ...options, ...room, closeIfBlank: (id): Promise<void> => tabs.closeIfBlank(id) });
  await downloads.start();
  return { uploads, downloads, choosers: new Choosers(tabs, uploads, options.emit) };
}
