/** The functions in assets/playwright, of which a script gets only those that it reaches. */
import { readFile } from 'node:fs/promises';
import { assets } from '../../assets.ts';

const files = ['finding', 'acting', 'effects', 'reading', 'values', 'command'];

export interface Helpers {
  imports: { names: string[]; from: string }[];
  declarations: { name: string; source: string }[];
}

export async function readHelpers(): Promise<Helpers> {
  const texts = await Promise.all(files.map((name) => readFile(new URL(`playwright/${name}.js`, assets), 'utf8')));
  const all = texts.join('\n');
  return {
    imports: Array.from(all.matchAll(/^import \{ (.+) \} from '([^.].*)';$/gm), ([, names = '', from = '']) => ({
      names: names.split(', '),
      from,
    })),
    declarations: all.split(/\n\n(?=\S)/).flatMap((block) => {
      const name = /^export (?:async )?(?:function|const) (\w+)/m.exec(block)?.[1];
      return name ? { name, source: block.replace(/^export /m, '').trim() } : [];
    }),
  };
}

/** Those that are called, or stand alone as a value. Words in comments and quotes are not code. */
function namesIn(source: string): Set<string> {
  const code = source.replace(/^\s*(?:\/\/|\/\*\*).*$|'(?:[^'\\\n]|\\.)*'/gm, '');
  return new Set(code.match(/(?<![\w$]|[^.]\.)(?:\w+(?=\()|timeout\b)|(?<=check: )\w+|\bchromium(?=\.)/g));
}

/** The imports and the helpers that `code` needs. */
export function helpersFor(code: string, { imports, declarations }: Helpers): { imports: string; helpers: string } {
  const used = namesIn(code);
  for (const name of used) {
    for (const other of namesIn(declarations.find((each) => each.name === name)?.source ?? '')) used.add(other);
  }
  const lines = [...Map.groupBy(imports, ({ from }) => from)]
    .sort(([one], [other]) => one.localeCompare(other))
    .flatMap(([from, group]) => {
      const names = group.flatMap(({ names }) => names).filter((name) => used.has(name.replace(/.* as /, '')));
      return names.length > 0 ? `import { ${names.join(', ')} } from '${from}';` : [];
    });
  const needed = declarations.filter(({ name }) => used.has(name));
  return { imports: lines.join('\n'), helpers: needed.map(({ source }) => source).join('\n\n') };
}
