/** What a demonstration downloaded becomes its routine's file outputs. */
import { type Effect, type Lesson, type Output, type ShownStep, type Step, targetOf } from '@watch-and-learn/contracts';
import { slotName } from '../replay/reads.ts';
import { captionOf, summarizeRoutineStep } from '../step-summary.ts';
import { functionWords, wordSet } from '../wording/english.ts';
import { wordsOf } from '../wording/tokens.ts';
import { isCommandCaption } from './candidates.ts';
import { uniqueName } from './names.ts';
import { findPhrase } from './phrases.ts';
import { keepEffects } from './rounds.ts';
import { withPhrase, withSlot } from './slots.ts';
import { downloadPassedOn, uploadPath } from './uploads.ts';

type Download = Extract<Effect, { type: 'download' }>;

const formWords = wordSet('pdf csv xls xlsx excel zip doc docx txt xml json file files get fetch generate click here');
const whatIsFetched = /\b(?:download|fetch|export)((?: \p{L}+){1,3}?)(?= (?:of|for|from|as|and|to|with|in)\b|[,.]|$)/iu;

function downloadsOf({ effects }: Pick<Step, 'effects'>): Download[] {
  return effects.filter((effect) => effect.type === 'download');
}

function fileOutputsOf(steps: Step[]): Output[] {
  const names = steps.flatMap(downloadsOf).flatMap(({ output }) => output ?? []);
  return [...new Set(names)].map((name) => ({ name, kind: 'file' }));
}

/** What kind of file it is, by its control, the description or its own name, less what is this run's alone. */
function hintsFor({ action }: Step, { name }: Download, lesson: Lesson): string[] {
  const target = targetOf(action);
  const particulars = new Set(
    [...lesson.parameters.map(({ example }) => example), target?.row?.identity].flatMap((text) => wordsOf(text ?? '')),
  );
  const isTelling = (word: string): boolean =>
    /^\p{L}{2,}$/u.test(word) &&
    ![particulars, formWords, functionWords].some((words) => words.has(word)) &&
    !isCommandCaption(word);
  const isOnly = lesson.steps.flatMap(downloadsOf).length === 1;
  const described = isOnly ? whatIsFetched.exec(lesson.description)?.[1] : undefined;
  const hints = [described, target && captionOf(target), name.replace(/\.\w+$/, '')];
  return [
    ...hints.map((hint) =>
      wordsOf(hint ?? '')
        .filter(isTelling)
        .join(' '),
    ),
    'file',
  ];
}

/** A line that names the file will name another next time, which is known only once that has come. */
function withEchoesSettled(step: ShownStep, index: number, steps: ShownStep[]): ShownStep {
  const coming = steps.slice(index).flatMap(downloadsOf);
  let settled = keepEffects(
    step,
    (effect) => effect.type !== 'text' || !coming.some(({ name }) => findPhrase(effect.text, name).length > 0),
  ) as ShownStep;
  for (const { name, output = '' } of steps.slice(0, index).flatMap(downloadsOf).reverse()) {
    for (const position of settled.effects.keys()) {
      settled = withPhrase(settled, `effects.${position}.text`, name, { parameter: slotName(output) });
    }
  }
  return settled;
}

/** A file that was downloaded and then uploaded is, in each run, that run's download. */
function withPassedOnFile(step: ShownStep, index: number, steps: ShownStep[]): ShownStep {
  const source = steps[downloadPassedOn(steps, index)];
  if (!source || step.action.type !== 'upload') return step;
  const [file] = step.action.files;
  const output = downloadsOf(source).findLast(({ name }) => name === file?.name)?.output ?? '';
  return withSlot(step, uploadPath, [{ parameter: slotName(output) }]);
}

/** Outputs that have a name keep it. */
export function withDownloads(lesson: Lesson): Lesson {
  if (lesson.steps.flatMap(downloadsOf).length === 0) return lesson;
  const others = (lesson.outputs ?? []).filter(({ kind }) => kind !== 'file');
  const taken = new Set([...others, ...fileOutputsOf(lesson.steps)].map(({ name }) => name));
  const named = lesson.steps.map((step): ShownStep => {
    const effects = step.effects.map((effect) => {
      if (effect.type !== 'download' || effect.output) return effect;
      const output = uniqueName(hintsFor(step, effect, lesson), taken);
      taken.add(output);
      return { ...effect, output };
    });
    return downloadsOf(step).length > 0
      ? { ...step, effects, summary: summarizeRoutineStep({ ...step, effects }) }
      : step;
  });
  const steps = named.map(withEchoesSettled).map(withPassedOnFile);
  return { ...lesson, steps, outputs: [...others, ...fileOutputsOf(steps)] };
}
