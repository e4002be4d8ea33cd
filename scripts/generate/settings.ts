import { Settings } from '@watch-and-learn/contracts';

interface Setting {
  name: string;
  expects: string;
  description: string;
  fallback: string;
}

const settings: Setting[] = Object.entries(Settings.shape).map(([name, schema]) => {
  const { expects, description } = schema.meta() as { expects: string; description: string };
  return { name, expects, description, fallback: String(schema.parse(undefined) ?? '') };
});

export function envExample(): string {
  const entries = settings.map(
    ({ name, expects, description, fallback }) =>
      `# ${description.replaceAll('`', '')}\n# Takes ${expects}.${fallback && ` Default: ${fallback}`}\n${name}=\n`,
  );
  const header =
    '# Copy this to .env and fill in what you need: every setting is optional.\n# Made by npm run generate.\n';
  return [header, ...entries].join('\n');
}

export function settingsPage(): string {
  const rows = settings.map(
    ({ name, expects, description, fallback }) =>
      `| \`${name}\` | ${description} | ${expects} | ${fallback && `\`${fallback}\``} |`,
  );
  return `<!-- Made by npm run generate from services/contracts/src/settings.ts. -->

# Settings

Every setting is optional. They come from the environment and from \`.env\` in the working directory, and the environment
wins. An empty value means the default, so \`cp .env.example .env\` changes nothing until you fill it in. A wrong value
stops the start with the setting's name and what is expected.

| Name | Meaning | Takes | Default |
| --- | --- | --- | --- |
${rows.join('\n')}
`;
}
