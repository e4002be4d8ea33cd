import { OperatorSettings, PodSettings, Settings } from '@watch-and-learn/contracts';
import { format } from 'prettier';
import { stringify } from 'yaml';
import { z } from 'zod';
import { ChartValues, podOptions } from './chart-values.ts';

/** A value has a default; a group has properties instead. */
interface Entry {
  description: string;
  default?: unknown;
  properties?: Record<string, Entry>;
}

const chart = 'charts/watch-and-learn';
const madeBy = 'Made by npm run generate from scripts/generate/chart-values.ts.';
const schema = z.toJSONSchema(ChartValues, { io: 'input', target: 'draft-7' });
const values = schema as unknown as Entry;

const isGroup = (entry: Entry): boolean => !('default' in entry);
const membersOf = (group: Entry): [string, Entry][] => Object.entries(group.properties ?? {});

function yamlOf(group: Entry): string[] {
  return membersOf(group).map(([name, entry]) => {
    const body = isGroup(entry)
      ? `${name}:\n${yamlOf(entry)
          .join('')
          .replace(/^(?=.)/gm, '  ')}`
      : stringify({ [name]: entry.default }, { version: '1.1' });
    return `# ${entry.description.replaceAll('`', '')}\n${body}`;
  });
}

function rowsOf(members: [string, Entry][], prefix = ''): string[] {
  return members.flatMap(([name, entry]) => {
    if (!isGroup(entry))
      return `| \`${prefix}${name}\` | ${entry.description} | \`${JSON.stringify(entry.default)}\` |`;
    const own = membersOf(entry).filter(([member]) => !(member in podOptions));
    return rowsOf(own, `${prefix}${name}.`);
  });
}

function valuesPage(): string {
  const table = (rows: string[]): string =>
    ['| Value | Meaning | Default |', '| --- | --- | --- |', ...rows].join('\n');
  const groups = membersOf(values).filter(([, entry]) => isGroup(entry));
  const pods = groups.filter(([, entry]) => entry.properties?.nodeSelector);
  const shared = membersOf(pods[0]![1]).filter(([name]) => name in podOptions);
  return `<!-- ${madeBy} -->

# Chart values

The values of \`${chart}\`. An unknown key is refused. [Kubernetes](kubernetes.md) shows them in use, and
[Settings](settings.md) lists what \`settings\` and \`existingSecret\` take.

${table(rowsOf(membersOf(values).filter(([, entry]) => !isGroup(entry))))}

${groups.map((group) => `## ${group[0]}\n\n${group[1].description}\n\n${table(rowsOf([group]))}`).join('\n\n')}

## Every pod

Each of ${pods.map(([name]) => `\`${name}\``).join(', ')} also takes these.

${table(rowsOf(shared))}
`;
}

/** Tells the templates which pods read a setting, and which settings may not be values. */
function settingNames(): Record<string, string[]> {
  const ownedByChart = /^WL_(POD_|OPERATOR_|KUBERNETES_|METRICS_)/;
  const open = (shape: object): string[] => Object.keys(shape).filter((name) => !ownedByChart.test(name));
  return {
    browser: open(PodSettings.shape),
    operator: open(OperatorSettings.shape),
    secret: Object.entries(Settings.shape).flatMap(([name, setting]) => (setting.meta()?.secret ? [name] : [])),
  };
}

export async function chartFiles(): Promise<Record<string, string>> {
  const json = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;
  return {
    [`${chart}/values.yaml`]: [`# ${madeBy}\n`, ...yamlOf(values)].join('\n'),
    [`${chart}/values.schema.json`]: json(schema),
    [`${chart}/generated/settings.json`]: json(settingNames()),
    'docs/chart-values.md': await format(valuesPage(), { parser: 'markdown' }),
  };
}
