import { readFile } from 'node:fs/promises';
import { SettingsError } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { fold } from '../routines/wording/tokens.ts';
import defaults from './sites.json' with { type: 'json' };

const Address = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });
const SearchAddress = Address.includes('{query}', { error: 'expected {query} in the address' });
const Site = z.strictObject({
  names: z.array(z.string().trim().min(1)).min(1),
  url: Address,
  search: SearchAddress.optional(),
});
type Site = z.infer<typeof Site>;

const Sites = z.strictObject({ searchEngine: SearchAddress, sites: z.array(Site) });
export type Sites = z.infer<typeof Sites>;

export async function loadSites(file?: string): Promise<Sites> {
  if (file === undefined) return Sites.parse(defaults);
  try {
    return Sites.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? error.issues.map(({ path, message }) => `${path.join('.') || 'top level'}: ${message}`).join('; ')
        : (error as Error).message;
    throw new SettingsError(
      `WL_SITES_FILE is ${JSON.stringify(file)}, which cannot be used (${cause}). Expected a JSON file with searchEngine and sites.`,
      { cause: error },
    );
  }
}

export function siteNamed(name: string, { sites }: Sites): Site | undefined {
  const spell = (text: string): string => fold(text).replace(/\s/g, '');
  return sites.find(({ names }) => names.some((each) => spell(each) === spell(name)));
}

/** The known site whose front page this is. */
export function siteAt(url: string, { sites }: Sites): Site | undefined {
  const bare = (address: string): string => address.replace(/^https?:\/\/(?:www\.)?|\/$/g, '');
  return sites.find((site) => bare(site.url) === bare(url));
}

export function searchUrl(address: string, query: string): string {
  return address.replaceAll('{query}', () => encodeURIComponent(query.toWellFormed()));
}
