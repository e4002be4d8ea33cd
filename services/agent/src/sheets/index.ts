export { acceptSheets, sheetFileOf } from './body.ts';
export { matchColumns } from './columns.ts';
export { readSheet } from './reading/read-sheet.ts';
export { rowsFor, type RowValues } from './rows.ts';
export { type Sheet, sheetOfOutput } from './sheet.ts';
