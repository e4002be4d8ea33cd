import type { Lesson, Step, Template } from '@watch-and-learn/contracts';
import { readPath } from '../learning/paths.ts';
import type { TemplateSlot } from '../wording/template.ts';
import { call, joined, type Piece, property, quoted } from './source-text.ts';

/** What the steps of one script share. */
export interface Script {
  lesson: Lesson;
  /** The origin that the constant `site` holds. */
  site: string | undefined;
  /** For each secret parameter, its environment variable. */
  variables: Map<string, string>;
  /** For each value that a step reads or downloads, the expression that holds it. */
  held: Map<string, string>;
  /** What the header says that the script cannot do. */
  limits: Set<string>;
}

/** One step that is being written. */
export interface Scene extends Script {
  step: Step;
}

const encoders: Record<NonNullable<TemplateSlot['encoding']>, string> = {
  url: 'encodeURIComponent',
  form: 'forForm',
  slug: 'slug',
  underscores: 'underscored',
  ungrouped: 'ungrouped',
  clock: 'onTheClock',
};

export function slotAt({ step }: Scene, path: string): Template | undefined {
  return step.slots?.find((slot) => slot.path === path)?.template;
}

/** As it was given: a list is an array, and a file a path. */
export function valueOf({ step, held }: Scene, name: string): string {
  if (name === step.each) return 'item';
  return held.get(name) ?? property('values', name);
}

function spelled(scene: Scene, { parameter: name, format, separator = ', ', encoding }: TemplateSlot): Piece {
  const { kind, dateOrder } = scene.lesson.parameters.find((parameter) => parameter.name === name) ?? {};
  let code = valueOf(scene, name);
  if (kind === 'list' && name !== scene.step.each) code = `${code}.join(${quoted(separator)})`;
  if (kind === 'file') code = `[${code}].flat().map((path) => basename(path)).join(', ')`;
  if (kind === 'date' && format && format !== 'yyyy-MM-dd' && dateOrder !== 'unknown')
    code = call('spellDate', code, quoted(format));
  return { code: encoding ? call(encoders[encoding], code) : code };
}

export function piecesOf(scene: Scene, template: Template): Piece[] {
  return template.map((part) => (typeof part === 'string' ? part : spelled(scene, part)));
}

export function piecesAt(scene: Scene, path: string): Piece[] {
  return piecesOf(scene, slotAt(scene, path) ?? [readPath(scene.step, path) ?? '']);
}

/** An expression for the text at a path of the step, with the run's values in it. */
export function textAt(scene: Scene, path: string): string {
  return joined(piecesAt(scene, path));
}

export function addressFrom({ site }: Script, [first = '', ...rest]: Piece[]): string {
  const isOnSite = site && typeof first === 'string' && `${first}/`.startsWith(`${site}/`);
  return joined(isOnSite ? [{ code: 'site' }, first.slice(site.length), ...rest] : [first, ...rest]);
}
