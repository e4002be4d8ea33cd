import type { Lesson, Parameter } from '@watch-and-learn/contracts';
import { freeName } from '../learning/names.ts';
import { readList } from '../wording/lists.ts';
import { parametersIn } from '../wording/template.ts';
import { type Helpers, helpersFor } from './helpers.ts';
import type { Script } from './scene.ts';
import { comment, indented, objectOf, oneLine, property, quoted } from './source-text.ts';
import { stepLines } from './statements.ts';

const settings = [
  ['CHROMIUM_PATH', "A Chromium to use in place of Playwright's own"],
  ['STORAGE_STATE', 'A Playwright storage state file, to begin signed in'],
  ['HEADED', 'Set it to see the browser'],
  ['TIMEOUT_MS', 'How long anything is waited for (30000)'],
];

function scriptOf(lesson: Lesson): Script {
  const variables = new Map<string, string>();
  for (const { name } of lesson.parameters.filter(({ secret }) => secret))
    variables.set(name, freeName(`SECRET_${name.toUpperCase()}`, variables.values()));
  const held = new Map<string, string>();
  for (const { action, effects } of lesson.steps) {
    if (action.type === 'read') {
      const copy = freeName('copied.value', held.values());
      held.set(`@${action.name}`, action.output ? property('outputs', action.name) : copy);
    }
    for (const effect of effects)
      if (effect.type === 'download' && effect.output)
        held.set(`@${effect.output}`, property('outputs', effect.output));
  }
  const [start = ''] = lesson.steps.flatMap(({ action }) => (action.type === 'navigate' ? action.url : []));
  const site = start.startsWith('http') ? URL.parse(start)?.origin : undefined;
  return { lesson, site, variables, held, limits: new Set() };
}

/** No parameter has a hyphen in its name, so this is no other's flag. */
function flagOf({ name }: Parameter): string {
  return ['help', '__proto__'].includes(name) ? `value-${name}` : name;
}

function isList({ kind, multiple }: Parameter): boolean {
  return kind === 'list' || multiple === true;
}

function checkOf({ name, kind, dateOrder }: Parameter, { steps }: Lesson): string | undefined {
  if (kind === 'date') return dateOrder === 'unknown' ? undefined : 'aDate';
  if (kind === 'position' || kind === 'file') return kind === 'file' ? 'aFile' : 'aPosition';
  const picks = steps
    .flatMap(({ slots = [] }) => slots)
    .some(
      ({ path, template }) => /^action\.(?:target|destination)\./.test(path) && parametersIn(template).includes(name),
    );
  return picks ? 'notEmpty' : undefined;
}

function declarationOf(parameter: Parameter, lesson: Lesson): string {
  const { name, required, example = '' } = parameter;
  const taught = isList(parameter) ? `[${(readList(example) ?? [example]).map(quoted).join(', ')}]` : quoted(example);
  const flag = flagOf(parameter);
  const fields = objectOf({
    name: quoted(name),
    flag: flag !== name && quoted(flag),
    list: isList(parameter) && 'true',
    check: checkOf(parameter, lesson),
    default: !required && taught,
  });
  return `${fields},`;
}

function optionHelp(parameter: Parameter): string[] {
  const { label, kind, dateOrder, required, example } = parameter;
  const forms = {
    date: dateOrder === 'unknown' ? 'DATE' : 'YYYY-MM-DD',
    position: 'N|last',
    file: 'PATH',
    list: 'TEXT',
  };
  const remarks = [
    label,
    ...(isList(parameter) ? ['repeat it for each item'] : []),
    required ? 'required' : 'optional',
    ...(example === undefined ? [] : [`${required ? 'taught with' : 'by default'} “${example}”`]),
  ];
  return [`--${flagOf(parameter)} ${kind ? forms[kind] : 'TEXT'}`, remarks.join('; ')];
}

function columns(rows: string[][]): string[] {
  const width = Math.max(...rows.map(([first = '']) => first.length));
  return rows.map(([first = '', second = '']) => `  ${first.padEnd(width)}  ${second}`);
}

function usageOf({ lesson, variables }: Script, title: string, fileName: string): string[] {
  const { parameters, steps } = lesson;
  const secrets = parameters.flatMap(({ name, label, origin, secret }) =>
    secret ? [[variables.get(name) ?? '', `${label}; required; typed only on ${origin}`]] : [],
  );
  const downloads = steps.some(({ effects }) => effects.some(({ type }) => type === 'download'));
  return [
    ...[title, '', `Usage: node ${fileName} [options]`, '', 'Options:'],
    ...columns([...parameters.filter(({ secret }) => !secret).map(optionHelp), ['--help', 'Show this']]),
    ...['', 'Environment:'],
    ...columns([...secrets, ...settings, ...(downloads ? [['DOWNLOAD_DIR', 'Where files go (downloads)']] : [])]),
    ...['', 'Prints the outputs as JSON. Exits with 1 if a step fails, and with 2 if an argument is wrong.'],
  ].map(oneLine);
}

/** `lesson` has a parameter for each file that it uploads. */
export function playwrightScript(lesson: Lesson, fileName: string, helpers: Helpers): string {
  const script = scriptOf(lesson);
  const steps = stepLines(script);
  const [wording = [lesson.description]] = lesson.wordings;
  const title = wording.map((part) => (typeof part === 'string' ? part : `{${part.parameter}}`)).join('');
  const open = lesson.parameters.filter(({ secret }) => !secret);
  const actions = lesson.steps.map(({ action }) => action);
  const variables = [
    open.length > 0 ? 'const values = checkValues(given);' : 'checkValues(given);',
    ...(script.variables.size > 0 ? ['for (const variable of secrets) secretIn(variable);'] : []),
    ...(actions.some(({ type }) => type === 'tab') ? ['const tabs = trackTabs(page);'] : []),
    ...(actions.some((action) => action.type === 'read' && !action.output) ? ['const copied = {};'] : []),
    'const outputs = {};',
  ];
  const code = [
    ...(script.site ? [`const site = ${quoted(script.site)};`] : []),
    ...['const parameters = [', ...indented(open.map((each) => declarationOf(each, lesson))), '];'],
    `const secrets = [${[...script.variables.values()].map(quoted).join(', ')}];`,
    '',
    '/** Does the task on a Playwright page, with values by parameter name, and gives the outputs. */',
    'export async function run(page, given = {}) {',
    ...indented([...variables, ...steps, '', 'return outputs;']),
    '}',
  ].join('\n');
  const usage = ['const usage = [', ...indented(usageOf(script, title, fileName).map((line) => `${quoted(line)},`))];
  const ending = 'if (isCommand()) await main();';
  const needed = helpersFor(`${code}\n${ending}`, helpers);
  const header = [
    ...[title, '', 'Exported from Watch and Learn. To run it:', ''],
    ...['  npm install playwright && npx playwright install chromium', `  node ${fileName} --help`, ''],
    'Unlike the routine:',
    '- It does not repair itself when the site changes, close notices that it was not taught, or wait for a person.',
    '- It checks for what each step caused when it was taught, but not for error notices beside that.',
    '- It begins with no sign-in, unless STORAGE_STATE gives one.',
    ...Array.from(script.limits, (limit) => `- ${limit}`),
  ];
  const parts = [header.map(comment).join('\n'), needed.imports, code, [...usage, "].join('\\n');"].join('\n')];
  return `${[...parts, needed.helpers, ending].join('\n\n')}\n`;
}
