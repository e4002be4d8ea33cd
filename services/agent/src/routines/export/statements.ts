/** The body of a script's `run`. */
import { type ActionOf, type Step, targetOf } from '@watch-and-learn/contracts';
import { writePath } from '../learning/paths.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { type Deed, expressionOf } from './actions.ts';
import { rowOf } from './locators.ts';
import { readingOf } from './reads.ts';
import type { Scene, Script } from './scene.ts';
import { call, comment, indented, property, quoted } from './source-text.ts';
import { textChecks, waitsAfter } from './waits.ts';

const longestLine = 110;

/** In words, with the parameters' names where the taught values stood. */
function captionOf({ step, lesson }: Scene): string {
  const general = structuredClone(step);
  for (const { path, template } of step.slots ?? []) {
    const parts = template.map((part) => (typeof part === 'string' ? part : `{${part.parameter}}`));
    writePath(general, path, parts.join('').replace(/\{@_copy\w*\}/g, '{what was copied}'));
    if (path === 'action.files.0.id') writePath(general, 'action.files.0.name', parts.join(''));
  }
  return comment(`${lesson.steps.findIndex(({ id }) => id === step.id) + 1}. ${summarizeRoutineStep(general)}`);
}

function failingStatement({ limits, lesson, step }: Scene, reason: string): string {
  const message = `Step ${lesson.steps.findIndex(({ id }) => id === step.id) + 1} ${reason}`;
  limits.add(`${message} The script fails there until you write that step.`);
  return `throw new Error(${quoted(message)});`;
}

function tabStatement({ operation, tab }: ActionOf<'tab'>): string {
  if (operation === 'open') return 'page = await page.context().newPage();';
  if (operation === 'select') return `page = await switchTo(tabs, ${tab ?? 0});`;
  return `await ${tab === undefined ? 'page' : `tabs[${tab}]`}.close();\npage = tabs.findLast((tab) => !tab.isClosed());`;
}

/** A row's button that no other row showed when it was taught appears only under the pointer. */
function hoverFirst(scene: Scene, action: Deed): string[] {
  if (action.type !== 'click' || action.target.role !== 'button' || action.target.position?.count !== 1) return [];
  const row = rowOf({ scene, root: 'action.target', target: action.target });
  return row ? [`await ${row}.hover();`] : [];
}

function deedStatements(scenes: [Scene, ...Scene[]], action: Deed, following: Step[]): string[] {
  const [scene] = scenes;
  const [next] = following;
  const deed = expressionOf(scene, action, next);
  if (action.type === 'click' && action.copies && next?.action.type === 'read')
    return [`${scene.held.get(`@${next.action.name}`)} = await ${deed};`];
  const waits = waitsAfter(scenes, following).sort((one, other) => Number(!one.keep) - Number(!other.keep));
  const keeps = waits.flatMap(({ keep }) => keep ?? []);
  const inputs = [deed, ...waits.map(({ code }) => code)];
  const line = waits.length === 0 ? `await ${deed}` : `await ${call('causing', ...inputs)}`;
  const wrapped = ['await causing(', ...indented(inputs.map((input) => `${input},`)), ')'].join('\n');
  const awaited = line.length > longestLine && waits.length > 0 ? wrapped : line;
  const results = `results${scene.lesson.steps.findIndex(({ id }) => id === scene.step.id) + 1}`;
  const statements =
    keeps.length > 1
      ? [`const ${results} = ${awaited};`, ...keeps.map((keep, index) => keep(`${results}[${index}]`))]
      : [keeps[0]?.(`(${awaited})[0]`) ?? `${awaited};`];
  return [...hoverFirst(scene, action), ...statements, ...scenes.flatMap(textChecks)];
}

function statementsOf(scenes: [Scene, ...Scene[]], previous: Step | undefined, following: Step[]): string[] {
  const [scene] = scenes;
  const { action } = scene.step;
  if (action.type === 'dialog') return [failingStatement(scene, 'answers a dialog that no step opens.')];
  if (action.type === 'tab') return [tabStatement(action)];
  if (action.type === 'read') {
    if (!action.target && previous?.action.type === 'click' && previous.action.copies) return [];
    const reading = readingOf(scene, action);
    const held = scene.held.get(`@${action.name}`);
    return [reading ? `${held} = ${reading};` : failingStatement(scene, 'reads something that has no lasting mark.')];
  }
  const target = targetOf(action);
  if (target?.calendar !== undefined && !target.date)
    return [failingStatement(scene, 'picks a day of an unknown month.')];
  return deedStatements(scenes, action, following);
}

/** Neighbours that `belong` together, in order. */
function runsOf(steps: Step[], belong: (step: Step, first: Step) => boolean): [Step, ...Step[]][] {
  const runs: [Step, ...Step[]][] = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (last && belong(step, last[0])) last.push(step);
    else runs.push([step]);
  }
  return runs;
}

function paragraphsOf(script: Script, steps: Step[]): string[] {
  const all: Step[] = script.lesson.steps;
  const opens = (step: Step, first: Step): boolean =>
    step.action.type === 'dialog' && !['read', 'tab', 'dialog'].includes(first.action.type);
  const paragraphs = runsOf(steps, opens).flatMap(([step, ...dialogs]) => {
    const scenes: [Scene, ...Scene[]] = [{ ...script, step }, ...dialogs.map((each) => ({ ...script, step: each }))];
    const index = all.indexOf(step);
    const statements = statementsOf(scenes, all[index - 1], all.slice(index + scenes.length));
    if (statements.length === 0) return [];
    const lines = statements.join('\n').split('\n');
    const test = step.each && step.round && (step.round === 'first' ? 'round === 0' : 'round > 0');
    return ['', ...scenes.map(captionOf), ...(test ? [`if (${test}) {`, ...indented(lines), '}'] : lines)];
  });
  return paragraphs.slice(1);
}

export function stepLines(script: Script): string[] {
  return runsOf(script.lesson.steps, (step, first) => step.each === first.each).flatMap((steps) => {
    const [{ each }] = steps;
    const lines = paragraphsOf(script, steps);
    if (each === undefined) return ['', ...lines];
    const list = property('values', each);
    const loop = steps.some(({ round }) => round) ? `[round, item] of ${list}.entries()` : `item of ${list}`;
    return ['', `for (const ${loop}) {`, ...indented(lines), '}'];
  });
}
