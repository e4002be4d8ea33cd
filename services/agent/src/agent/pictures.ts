import type { Routine } from '@watch-and-learn/contracts';
import { LRUCache } from 'lru-cache';
import sharp from 'sharp';
import type { SimilarRoutine } from './request.ts';

const framesPerRoutine = 4;
const frameSide = 640;
const cacheBytes = 8 * 1024 * 1024;

export interface FrameSource {
  read(ownerId: string, frameId: string): Promise<Uint8Array | undefined>;
}

export type RoutineFrames = (routine: Routine) => Promise<SimilarRoutine['frames']>;

/** A base64 JPEG that fits a square of `side` pixels. */
export async function downsample(image: Uint8Array | string, side: number): Promise<string> {
  const jpeg = await sharp(image)
    .autoOrient()
    .resize(side, side, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 70 })
    .toBuffer();
  return jpeg.toString('base64');
}

/** Evenly spaced, with the first and the last. */
function spread<Item>(items: Item[], count: number): Item[] {
  const places = Array.from({ length: count }, (_, index) => Math.round((index * (items.length - 1)) / (count - 1)));
  return items.filter((_, index) => places.includes(index));
}

/** Every request of a run shows the same frames, so they are kept once downsampled. */
export function createRoutineFrames(source: FrameSource): RoutineFrames {
  const cache = new LRUCache<string, string>({ maxSize: cacheBytes, sizeCalculation: (jpeg): number => jpeg.length });

  async function load(ownerId: string, frameId: string): Promise<string | undefined> {
    const key = `${ownerId}/${frameId}`;
    if (cache.has(key)) return cache.get(key);
    const frame = await source.read(ownerId, frameId);
    // A frame only illustrates a step: a damaged one must not fail the run.
    const jpeg = frame && (await downsample(frame, frameSide).catch(() => undefined));
    cache.set(key, jpeg);
    return jpeg;
  }

  return async ({ ownerId, steps }) => {
    const pictured = steps.flatMap(({ frameId }, index) => (frameId ? [{ step: index + 1, frameId }] : []));
    const frames = await Promise.all(
      spread(pictured, framesPerRoutine).map(async ({ step, frameId }) => {
        const jpeg = await load(ownerId, frameId);
        return jpeg ? [{ step, jpeg }] : [];
      }),
    );
    return frames.flat();
  };
}
