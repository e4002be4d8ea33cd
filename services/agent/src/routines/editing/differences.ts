/** How one version of a routine differs from another, in words. */
import { isDeepStrictEqual } from 'node:util';
import type { Difference, Lesson, Parameter, ShownStep, Target, Template } from '@watch-and-learn/contracts';
import { targetsOf } from '../learning/paths.ts';
import { isReadSlot } from '../replay/reads.ts';
import { quote } from '../step-summary.ts';
import { fillTemplate } from '../wording/template.ts';
import { currentName } from './names.ts';
import { namesUsedBy } from './pieces.ts';
import { outputsOfStep } from './soundness.ts';
import { waitsOf } from './step-details.ts';

/** What the later version calls a parameter of the earlier one. */
type Renaming = (name: string) => string;

function lacking(some: string[], others: string[]): string[] {
  return [...new Set(some).difference(new Set(others))];
}

function listed(subject: Difference['subject'], before: string[], after: string[]): Difference[] {
  return [
    ...lacking(before, after).map((text): Difference => ({ subject, change: 'removed', text })),
    ...lacking(after, before).map((text): Difference => ({ subject, change: 'added', text })),
  ];
}

function changed(subject: Difference['subject'], text: string, ways: (string | false)[]): Difference[] {
  const details = ways.filter((way) => way !== false);
  return details.length > 0 ? [{ subject, change: 'changed', text, details }] : [];
}

function wordingDifferences(before: Lesson, after: Lesson, renamed: Renaming): Difference[] {
  const spelled = (wordings: Template[], nameOf: Renaming): string[] =>
    wordings.map((wording) => fillTemplate(wording, (name) => `{${nameOf(name)}}`));
  const [was = '', ...remembered] = spelled(before.wordings, renamed);
  const [now = '', ...others] = spelled(after.wordings, (name) => name);
  return [...changed('wording', now, [was !== now && `Was: ${was}`]), ...listed('wording', remembered, others)];
}

function parameterWays(was: Parameter, now: Parameter): (string | false)[] {
  return [
    was.name !== now.name && `Renamed from ${was.name}`,
    was.label !== now.label && `Labelled ${quote(now.label)}, not ${quote(was.label)}`,
    was.required !== now.required && (now.required ? 'Now required' : 'No longer required'),
    was.example !== now.example && `Taught as ${quote(now.example ?? '')}, not ${quote(was.example ?? '')}`,
  ];
}

function parameterDifferences(before: Lesson, after: Lesson, renamed: Renaming): Difference[] {
  const earlier = new Map(before.parameters.map((parameter) => [renamed(parameter.name), parameter]));
  const names = after.parameters.map(({ name }) => name);
  return [
    ...listed('parameter', [...earlier.keys()], names),
    ...after.parameters.flatMap((now) =>
      changed('parameter', now.name, parameterWays(earlier.get(now.name) ?? now, now)),
    ),
  ];
}

function outputDifferences(before: Lesson, after: Lesson): Difference[] {
  const namesIn = (steps: ShownStep[]): string[] => steps.flatMap(outputsOfStep).map(({ name }) => name);
  const renamed = new Map(
    before.steps.flatMap((step) => {
      const later = namesIn(after.steps.filter(({ id }) => id === step.id));
      return namesIn([step]).map((name, index) => [name, later[index] ?? name] as const);
    }),
  );
  return [
    ...listed('output', [...renamed.values()], namesIn(after.steps)),
    ...[...renamed].flatMap(([was, now]) => changed('output', now, [was !== now && `Renamed from ${was}`])),
  ];
}

function markupOf({ tag, attributes, path }: Target): string {
  const named = ['id', 'name', 'href'].flatMap((key) => (attributes[key] ? ` ${key}="${attributes[key]}"` : []));
  return `<${tag}${named.join('')}>${named.length === 0 && path ? ` at ${path}` : ''}`;
}

function stepWays(was: ShownStep, now: ShownStep, renamed: Renaming): (string | false)[] {
  const uses = (step: ShownStep): string[] => namesUsedBy(step).filter((name) => !isReadSlot(name));
  const [usedBefore, usedNow] = [uses(was).map(renamed), uses(now)];
  const [soughtBefore, soughtNow] = [was, now].map((step) =>
    targetsOf(step)
      .map(([, target]) => markupOf(target))
      .join(', '),
  );
  const ways = [
    was.summary !== now.summary && `Was: ${was.summary}`,
    soughtBefore !== soughtNow && `Acts on ${soughtNow}, not ${soughtBefore}`,
    ...lacking(usedBefore, usedNow).map((name) => `No longer uses {${name}}`),
    ...lacking(usedNow, usedBefore).map((name) => `Now uses {${name}}`),
    ...lacking(waitsOf(was), waitsOf(now)).map((what) => `No longer waits for ${what}`),
    ...lacking(waitsOf(now), waitsOf(was)).map((what) => `Now waits for ${what}`),
    Boolean(was.each) !== Boolean(now.each) &&
      (now.each ? `Now repeated for each of {${now.each}}` : 'No longer repeated'),
  ];
  const isRetargeted = !isDeepStrictEqual(targetsOf(was), targetsOf(now));
  return ways.some(Boolean) ? ways : [isRetargeted && 'Its target is described anew'];
}

/** The longest run of numbers that is in rising order: the steps that stayed, around which the others moved. */
function longestRise(numbers: number[]): Set<number> {
  const runs: number[][] = [];
  for (const number of numbers) {
    const length = runs.findLastIndex((run) => (run.at(-1) as number) < number) + 1;
    runs[length] = [...(runs[length - 1] ?? []), number];
  }
  return new Set(runs.at(-1));
}

function stepDifferences(before: Lesson, after: Lesson, renamed: Renaming): Difference[] {
  const places = new Map(before.steps.map(({ id }, index) => [id, index]));
  const stayed = longestRise(after.steps.flatMap(({ id }) => places.get(id) ?? []));
  const remaining = new Set(after.steps.map(({ id }) => id));
  const named = ({ summary }: ShownStep, index: number): string => `Step ${index + 1}: ${summary}`;
  const removed = before.steps.flatMap((step, index): Difference[] =>
    remaining.has(step.id) ? [] : [{ subject: 'step', change: 'removed', text: named(step, index) }],
  );
  const others = after.steps.flatMap((step, index): Difference[] => {
    const [place, text] = [places.get(step.id), named(step, index)];
    if (place === undefined) return [{ subject: 'step', change: 'added', text }];
    const moved: Difference = { subject: 'step', change: 'moved', text, details: [`Was step ${place + 1}`] };
    const ways = stepWays(before.steps[place] as ShownStep, step, renamed);
    return [...(stayed.has(place) ? [] : [moved]), ...changed('step', text, ways)];
  });
  return [...removed, ...others];
}

export function differences(before: Lesson, after: Lesson): Difference[] {
  const renamed: Renaming = (name) => currentName(after.parameters, name);
  return [
    ...wordingDifferences(before, after, renamed),
    ...parameterDifferences(before, after, renamed),
    ...outputDifferences(before, after),
    ...stepDifferences(before, after, renamed),
  ];
}
