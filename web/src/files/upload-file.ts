import type { UserFile } from '@watch-and-learn/contracts';
import { path, request } from '../api/client.ts';

export function uploadFile(file: File): Promise<UserFile> {
  return request<UserFile>('POST', path`/files?name=${file.name}`, file);
}
