import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';

/** The certificates in `WL_EXTRA_CA_FILE`. */
export async function readAuthorities(file: string | undefined): Promise<X509Certificate[]> {
  if (!file) return [];
  try {
    const blocks = (await readFile(file, 'utf8')).match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
    if (!blocks) throw new Error('it holds none');
    return blocks.map((block) => new X509Certificate(block));
  } catch (cause) {
    const found = `WL_EXTRA_CA_FILE is ${JSON.stringify(file)}`;
    throw new Error(`${found}. Expected a file of PEM certificates: ${(cause as Error).message}.`, { cause });
  }
}
