/** A routine's step with another target, whose slots are placed again so that it works with any values. */
import type { Action, Slot, Step, Target, Template } from '@watch-and-learn/contracts';
import { readPath } from '../learning/paths.ts';
import { findPhrase } from '../learning/phrases.ts';
import { isCommonplace } from '../learning/values.ts';
import { controlOf } from '../replay/writes.ts';
import { fold, wordsOf } from '../wording/tokens.ts';

const root = 'action.target.';
const captions = ['name', 'label', 'text', 'placeholder', 'nearLabel'] as const;

/** One step as its routine has it, and with this run's values. */
export interface Forms {
  taught: Step;
  played: Step;
}

/** A text that picks the target. One with no template is the same in every run. */
interface Pick {
  /** From the target. */
  path: string;
  template?: Template;
  taught: string;
  played: string;
}

function says(target: Target, text: string): boolean {
  return captions.some((field) => fold(target[field] ?? '') === fold(text));
}

function picksOf({ taught, played }: Forms): Pick[] {
  const slotted = (taught.slots ?? []).flatMap(({ path, template }): Pick[] => {
    const texts = { taught: readPath(taught, path) ?? '', played: readPath(played, path) ?? '' };
    return path.startsWith(root) && texts.played ? [{ path: path.slice(root.length), template, ...texts }] : [];
  });
  const target = controlOf(played.action);
  const identity = target?.row?.identity;
  if (slotted.length > 0 || !target?.row || !identity || target.row.loose) return slotted;
  // The “row” of a menu's item is no more than its caption.
  if (target.row.texts.every((text) => says(target, text))) return slotted;
  return [{ path: 'row.identity', taught: identity, played: identity }];
}

function isOfRow({ path }: Pick): boolean {
  return path.startsWith('row.') && path !== 'row.cell';
}

function isOfCaption({ path }: Pick): boolean {
  return captions.some((field) => field === path);
}

/** What the page must say somewhere for the step's target to be there at all. */
export function pickedTexts(played: Step): string[] {
  const picks = picksOf({ taught: played, played });
  const deciding = picks.some(isOfRow) ? picks.filter(isOfRow) : picks.filter(isOfCaption).slice(0, 1);
  return [...new Set(deciding.map((pick) => pick.played))];
}

/** The cell that holds the text, under the header where it was taught if the table still has that. */
function cellWith(pick: Pick, { played }: Forms, { row }: Target): number {
  const taught = controlOf(played.action)?.row;
  const index = pick.path === 'row.identity' ? taught?.texts.indexOf(pick.played) : Number(pick.path.split('.')[2]);
  const column = taught?.columns?.[index ?? -1];
  const isInColumn = (at: number): boolean => !column || !row?.columns?.includes(column) || row.columns[at] === column;
  return row?.texts.findIndex((text, at) => fold(text) === fold(pick.played) && isInColumn(at)) ?? -1;
}

function isAt({ path, played }: Pick, { item, date, row }: Target): boolean {
  if (path === 'row.cell') return row?.cell === wordsOf(played).join(' ');
  if (path === 'date') return date === played;
  return path === 'item.position' && item?.position === (played === 'last' ? String(item?.count) : played);
}

/** Whether the target lies in the row, or says the value, that the step is about. “Ann” is not “Ann Lee”. */
export function holdsPicks(forms: Forms, found: Target): boolean {
  const picks = picksOf(forms);
  const [rows, named] = [picks.filter(isOfRow), picks.filter(isOfCaption)];
  if (!picks.every((pick) => isOfRow(pick) || isOfCaption(pick) || isAt(pick, found))) return false;
  if (rows.length > 0) return rows.every((pick) => cellWith(pick, forms, found) >= 0);
  return named.length === 0 || named.some((pick) => says(found, pick.played));
}

/** Whether the target is a menu's item with no row of its own, which `opener` brought up for the step's row. */
export function isReachedThrough(forms: Forms, found: Target, opener: Target | undefined): boolean {
  const isLoose = (found.position?.count ?? 1) === 1 && (found.row?.texts ?? []).every((text) => says(found, text));
  return isLoose && opener !== undefined && picksOf(forms).some(isOfRow) && holdsPicks(forms, opener);
}

function slotCaptions(target: Target, picks: Pick[]): Slot[] {
  const longestFirst = picks.toSorted((one, other) => other.played.length - one.played.length);
  return captions.flatMap((field) => {
    const caption = target[field] ?? '';
    for (const { template, taught, played } of longestFirst) {
      const [span] = findPhrase(caption, played);
      if (!span || !template) continue;
      const [before, after] = [caption.slice(0, span.start), caption.slice(span.end)];
      target[field] = before + taught + after;
      return { path: root + field, template: [before, ...template, after].filter((part) => part !== '') };
    }
    return [];
  });
}

/** Changes `target` back to the taught values wherever it has this run's, and gives the slots of those places. */
function slotTarget(target: Target, forms: Forms): Slot[] {
  const picks = picksOf(forms);
  const slots: Slot[] = [];
  const cells = picks.filter(isOfRow).map((pick) => ({ pick, cell: cellWith(pick, forms, target) }));
  for (const { pick, cell } of cells) {
    if (!target.row || cell < 0) continue;
    target.row.texts[cell] = pick.taught;
    const isIdentity = pick.path === 'row.identity' || cells.every((other) => other.pick.path !== 'row.identity');
    if (isIdentity) target.row.identity = pick.taught;
    const paths = [`row.texts.${cell}`, ...(isIdentity ? ['row.identity'] : [])];
    for (const path of paths) if (pick.template) slots.push({ path: root + path, template: pick.template });
  }
  for (const pick of picks.filter((each) => isAt(each, target))) {
    if (pick.path === 'date') target.date = pick.taught;
    else if (pick.path === 'row.cell' && target.row) target.row.cell = pick.taught;
    else if (target.item) target.item.position = pick.taught;
    slots.push({ path: root + pick.path, template: pick.template ?? [] });
  }
  slots.push(
    ...slotCaptions(
      target,
      picks.filter((pick) => isOfRow(pick) || isOfCaption(pick)),
    ),
  );
  return slots.filter(({ path }, index) => slots.findIndex((other) => other.path === path) === index);
}

/** `action`, which was seen in this run, as a step of the routine that belongs with `forms`. */
export function asRoutineStep(id: string, action: Action, forms: Forms): Step {
  const general = structuredClone(action);
  const target = controlOf(general);
  // A field's text is what it holds.
  if (target && (action.type === 'type' || action.type === 'select')) delete target.text;
  const slots = target ? slotTarget(target, forms) : [];
  const { each, round } = forms.taught;
  return { id, action: general, effects: [], ...(slots.length > 0 && { slots }), ...(each && { each, round }) };
}

/** The taught step, with its values and effects, done on what `seen` was done on. */
export function retarget(forms: Forms, seen: Action): Step {
  const { taught } = forms;
  const isSameKind = seen.type === taught.action.type && seen.type !== 'press';
  const action = isSameKind ? ({ ...taught.action, target: controlOf(seen) } as Action) : seen;
  const { action: general, slots = [] } = asRoutineStep(taught.id, action, forms);
  // A step of the task must not become one that may be passed over.
  const found = controlOf(general);
  if (found && !controlOf(taught.action)?.dismisses) delete found.dismisses;
  const others = (taught.slots ?? []).filter(({ path }) => !path.startsWith(root));
  return { ...taught, action: general, slots: [...others, ...slots] };
}

/** Whether the step's target names one of the run's values with no slot for it, and so would fit no other run. */
export function isTiedTo(values: string[], step: Step): boolean {
  const unslotted = [...captions, 'row.identity']
    .filter((path) => !step.slots?.some((slot) => slot.path === root + path))
    .map((path) => readPath(step, root + path) ?? '');
  const telling = values.filter((value) => !isCommonplace(value));
  return unslotted.some((text) => telling.some((value) => findPhrase(text, value).length > 0));
}
