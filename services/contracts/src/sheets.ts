import { z } from 'zod';
import { BatchOptions, ColumnChoices, RowStatus } from './batches.ts';
import { limits } from './limits.ts';
import { RunArguments } from './routines.ts';

function asJson<Value>(shape: z.ZodType<Value>): z.ZodType<Value, string> {
  return z
    .string()
    .transform((text, context): unknown => {
      try {
        return JSON.parse(text);
      } catch {
        context.addIssue({ code: 'custom', message: 'must be JSON' });
        return z.NEVER;
      }
    })
    .pipe(shape);
}

/** The options of a batch whose body is a CSV or Excel file. In a multipart form they may be fields, beside `file`. */
export const BatchFileQuery = z.strictObject({
  name: BatchOptions.shape.name,
  browsers: z.coerce.number().int().min(1).max(limits.batchBrowsers).optional().describe('How many rows run at once.'),
  profile: BatchOptions.shape.profile,
  tryFirst: z.stringbool().optional().describe('Pauses after the first row.'),
  columns: asJson(ColumnChoices)
    .optional()
    .describe('JSON: the header that feeds each parameter, or "" for none. By default, its name or label.'),
  arguments: asJson(RunArguments).optional().describe('JSON: values that are the same in every row.'),
  files: asJson(z.record(z.string(), z.string()))
    .optional()
    .describe('JSON: the id of a file, by the name that a cell gives it. Others are sought by name.'),
  sheet: z.string().max(300).optional().describe('The name of a sheet in an Excel file.'),
  headerLine: z.coerce.number().int().min(1).optional().describe('The line with the headers. By default it is sought.'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('How the file writes a date such as 03/04/2027.'),
});
export type BatchFileQuery = z.infer<typeof BatchFileQuery>;

export const SheetProblem = z
  .object({ line: z.number().int().optional(), parameter: z.string().optional(), message: z.string() })
  .meta({ id: 'SheetProblem', description: 'Something in a table to put right before it runs.' });
export type SheetProblem = z.infer<typeof SheetProblem>;

export const BatchPreview = z
  .object({
    /** Of an Excel file: the one that was read, and all that are not hidden. */
    sheet: z.string().optional(),
    sheets: z.array(z.string()).optional(),
    /** Another sheet would do as well, so one has to be chosen. */
    isSheetOpen: z.boolean().optional(),
    headerLine: z.number().int().optional(),
    /** Each is unique: a blank or doubled one is named by its column's letter. */
    headers: z.array(z.string()),
    total: z.number().int(),
    /** The first ones, each with the values that it would run with. Secrets are left out. */
    rows: z.array(
      z.object({
        line: z.number().int().optional(),
        cells: z.array(z.string()),
        arguments: z.record(z.string(), z.string()),
      }),
    ),
    columns: ColumnChoices,
    /** The first of what keeps the batch from starting. */
    problems: z.array(SheetProblem),
    problemCount: z.number().int(),
    /** Worth a look, though the batch can start. */
    warnings: z.array(z.string()),
    /** Some dates can be read in two ways, so `dateOrder` makes a difference. */
    twoWayDates: z.boolean(),
    /** Every file that the rows name, as it is written there. */
    fileNames: z.array(z.string()),
  })
  .meta({ id: 'BatchPreview', description: 'What a batch would make of a table. Nothing has run.' });
export type BatchPreview = z.infer<typeof BatchPreview>;

export const ResultsQuery = z.object({
  format: z.enum(['csv', 'xlsx', 'zip']).default('csv').describe('A zip holds both, and the file outputs.'),
  status: RowStatus.optional().describe('Only the rows with this status.'),
  separator: z
    .enum(['comma', 'semicolon'])
    .default('comma')
    .describe('For CSV. Excel expects semicolons where decimals are written with a comma.'),
});
export type ResultsQuery = z.infer<typeof ResultsQuery>;
