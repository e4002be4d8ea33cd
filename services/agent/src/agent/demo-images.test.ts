import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseSettings, Settings, SettingsError } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { loadDemoImages } from './demo-images.ts';

const enabled = parseSettings(Settings, { DEMO_ENABLED: 'true' });
const png = await sharp({ create: { width: 2000, height: 1000, channels: 4, background: '#0000' } })
  .png()
  .toBuffer();

async function folderOf(files: Record<string, Buffer | string>) {
  const folder = await mkdtemp(path.join(tmpdir(), 'demo-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) await writeFile(path.join(folder, name), content);
  return folder;
}

test('loads the images in natural order, downsampled, and only when enabled', async () => {
  const folder = await folderOf({
    'step10.png': png,
    'Step2.PNG': png,
    'step1.Png': png,
    'a.txt': '',
    '._step1.png': '',
  });
  const images = await loadDemoImages(enabled, folder);
  expect(images.map(({ name }) => name)).toEqual(['step1.Png', 'Step2.PNG', 'step10.png']);
  expect(await sharp(Buffer.from(images[0]!.jpeg, 'base64')).metadata()).toMatchObject({ format: 'jpeg', width: 768 });
  expect(await loadDemoImages(parseSettings(Settings, {}), folder)).toEqual([]);
});

test.each([
  ['missing does not exist', {}, 'missing'],
  ['holds no PNG', { 'a.txt': '' }, ''],
  ['2.png cannot be read as an image', { '1.png': png, '2.png': png.subarray(0, 200) }, ''],
  ['holds 51 images', Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`${index}.png`, png])), ''],
])('refuses, saying "%s"', async (says, files, inner) => {
  const folder = await folderOf(files);
  const error = await loadDemoImages(enabled, path.join(folder, inner)).catch((error) => error);
  expect(error).toBeInstanceOf(SettingsError);
  for (const part of ['DEMO_ENABLED', folder, says]) expect(error.message).toContain(part);
});
