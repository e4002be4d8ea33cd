import { z } from 'zod';
import { Bounds, openEnum } from './common.ts';

const OutputKind = openEnum(['value', 'list', 'table', 'file']);

export const OutputName = z
  .string()
  .trim()
  .regex(/^\p{L}[\p{L}\p{M}\p{N}_ -]{0,63}$/u, 'must be a letter, then at most 63 letters, digits, spaces, - or _');

/** A table's rows are keyed by its `columns`. */
export const Output = z
  .object({ name: z.string(), kind: OutputKind, columns: z.array(z.string()).optional() })
  .meta({ id: 'Output', description: 'Something that a routine returns.' });
export type Output = z.infer<typeof Output>;

export const OutputValue = z
  .union([z.string(), z.array(z.string()), z.array(z.record(z.string(), z.string()))])
  .meta({ id: 'OutputValue', description: 'What was read: a value, a list or a table.' });
export type OutputValue = z.infer<typeof OutputValue>;

/** A value, or the rows of a list or table, with their cells in the order of the taught columns. */
export const ReadText = z.union([z.string(), z.array(z.array(z.string()))]);
export type ReadText = z.infer<typeof ReadText>;

export function outputValue({ kind, columns = [] }: Omit<Output, 'name'>, read: ReadText): OutputValue {
  if (typeof read === 'string') return read;
  if (kind === 'list') return read.map(([cell = '']) => cell);
  return read.map((cells) => Object.fromEntries(columns.map((column, index) => [column, cells[index] ?? ''])));
}

export const Clues = z
  .object({
    /** What the page calls it. */
    label: z.string().optional(),
    /** The heading above it, where its label alone fits several. */
    section: z.string().optional(),
    /** The ids, names, classes and tags that nothing else like it had. */
    marks: z.array(z.string()),
    /** The labels of other things, which a reworded label cannot be. */
    rivals: z.array(z.string()).optional(),
    /** For a cell of a table: its header. */
    column: z.string().optional(),
    /** For part of a text: the fixed words on either side. None means the text's start or end. */
    cut: z.object({ before: z.string(), after: z.string() }).optional(),
    /** For repeated cards: their markup, and how far down in one a value stands. */
    card: z.object({ tag: z.string(), class: z.string().optional(), depth: z.number().int().optional() }).optional(),
    /** For repeated cards: how to find each column in one. Without them, a list takes whole cards. */
    fields: z.array(z.object({ label: z.string().optional(), marks: z.array(z.string()) })).optional(),
    /** The step before changed it, so what stood there until then will not do. */
    renewed: z.boolean().optional(),
    /** Milliseconds that it took to arrive, when it was taught. */
    delay: z.number().int().optional(),
  })
  .meta({ id: 'Clues', description: 'How to find again something whose own text is new in each run.' });
export type Clues = z.infer<typeof Clues>;

const ScreenPoint = z
  .strictObject({ x: z.number().min(0), y: z.number().min(0) })
  .describe('In screen pixels. Without it, the text that is selected.');

export const PreviewOutputRequest = z.strictObject({ point: ScreenPoint.optional() });
export type PreviewOutputRequest = z.infer<typeof PreviewOutputRequest>;

export const MarkOutputRequest = PreviewOutputRequest.extend({
  name: OutputName,
  kind: OutputKind.optional().describe('By default, the first that a preview offers.'),
});
export type MarkOutputRequest = z.infer<typeof MarkOutputRequest>;

export const OutputChoice = Output.omit({ name: true })
  .extend({
    /** What the page calls it. */
    label: z.string().optional(),
    bounds: Bounds,
    /** The value, or the first rows. */
    sample: OutputValue,
    /** How many rows there are. */
    count: z.number().int().optional(),
  })
  .meta({ id: 'OutputChoice', description: 'Something on the page that can be marked as an output.' });
export type OutputChoice = z.infer<typeof OutputChoice>;

export const OutputPreview = z.object({ choices: z.array(OutputChoice) });
export type OutputPreview = z.infer<typeof OutputPreview>;

export const MarkedOutput = OutputChoice.extend({ name: z.string() }).meta({
  id: 'MarkedOutput',
  description: 'An output that was marked while teaching.',
});
export type MarkedOutput = z.infer<typeof MarkedOutput>;
