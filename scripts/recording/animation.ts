import sharp from 'sharp';
import { type Shot, size } from './camera.ts';

const captionHeight = 52;

function overlayOf({ caption, pointer }: Shot): Buffer {
  const { width, height } = size;
  return Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${captionHeight + height}">
    <text x="50%" y="34" text-anchor="middle" font-family="Liberation Sans" font-size="23" font-weight="bold"
      fill="white">${caption}</text>
    <path transform="translate(${pointer.x} ${captionHeight + pointer.y})" d="M0 0v21l5-5 4 9 4-2-4-8h7z"
      stroke="white" stroke-width="1.5" stroke-linejoin="round"/>
  </svg>`);
}

function frameOf(shot: Shot): Promise<Buffer> {
  return sharp(shot.jpeg)
    .extend({ top: captionHeight, background: '#18181f' })
    .composite([{ input: overlayOf(shot) }])
    .png({ compressionLevel: 1 })
    .toBuffer();
}

/** A WebP that plays in a loop. */
export async function animate(shots: Shot[]): Promise<Buffer> {
  const frames = await Promise.all(shots.map(frameOf));
  return sharp(frames, { join: { animated: true } })
    .removeAlpha()
    .webp({ quality: 85, minSize: true, delay: shots.map(({ milliseconds }) => milliseconds) })
    .toBuffer();
}
