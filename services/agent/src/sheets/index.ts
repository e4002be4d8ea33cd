export { acceptSheets, sheetFileOf } from './body.ts';
export { previewOf } from './preview.ts';
export { readSheet } from './reading/read-sheet.ts';
export { refuseIfAny, rowsFor, type RowValues } from './rows.ts';
export { sheetOfOutput } from './sheet.ts';
