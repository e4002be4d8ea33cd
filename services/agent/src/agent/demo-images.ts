import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { type Settings, SettingsError } from '@watch-and-learn/contracts';
import { downsample } from './pictures.ts';

const imageName = /^[^.].*\.(png|jpe?g|webp|gif|avif|tiff?)$/i;
/** All of them go with every request. */
const mostImages = 50;
const imageSide = 768;

export interface DemoImage {
  name: string;
  jpeg: string;
}

function refusal(reason: string): SettingsError {
  return new SettingsError(`DEMO_ENABLED is true, but ${reason}`);
}

export async function loadDemoImages(settings: Settings, folder = path.resolve('demo')): Promise<DemoImage[]> {
  if (!settings.DEMO_ENABLED) return [];
  const files = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    throw refusal(
      `the folder ${folder} ${error.code === 'ENOENT' ? 'does not exist' : `cannot be read (${error.code})`}.`,
    );
  });
  const names = files.filter((name) => imageName.test(name)).sort(new Intl.Collator('en', { numeric: true }).compare);
  if (names.length === 0) throw refusal(`${folder} holds no PNG, JPEG, WebP, GIF, AVIF or TIFF image.`);
  if (names.length > mostImages) throw refusal(`${folder} holds ${names.length} images. The limit is ${mostImages}.`);

  const images: DemoImage[] = [];
  for (const name of names) {
    const file = path.join(folder, name);
    const jpeg = await downsample(file, imageSide).catch((error: Error) => {
      throw refusal(`${file} cannot be read as an image: ${error.message}`);
    });
    images.push({ name, jpeg });
  }
  return images;
}
