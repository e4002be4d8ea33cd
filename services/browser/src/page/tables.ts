import { headings, lineage } from './dom.ts';

export const tableRows = 'tr, [role=row]';
const mostLayoutRows = 4;

/**
 * An old site lays its page out in a table: a masthead or a menu, then the page's first heading. Any other row may be a
 * record's, and taking it for one can only halt a run, where the other mistake would act on the wrong record.
 */
function isLayoutRow(row: Element): boolean {
  const table = row.closest('table');
  const rows = Array.from({ length: mostLayoutRows }, (_, index) => table?.rows[index] ?? []).flat();
  const place = rows.findIndex((each) => each === row);
  if (place < 0 || rows.some((each) => each.matches('[role=row], :has(> th)'))) return false;
  const titled = rows.findIndex((each) => each.querySelector(headings));
  const heading = rows[titled]?.querySelector(headings);
  if (!heading || titled < place || heading !== document.querySelector(headings)) return false;
  return heading.matches('h1') || rows.slice(0, titled).some((each) => each.querySelector('a[href]'));
}

/** A cell that lays out a page or a form, so that what it says is the page's own word and no record's. */
export function isLayoutCell(cell: Element): boolean {
  if (cell.matches('form td[colspan]:only-child, td:has(table, h1)')) return true;
  return cell.matches('td') && cell.parentElement !== null && isLayoutRow(cell.parentElement);
}

/** As `lineage`, but it ends inside a cell that only lays the page out. */
export function contentLineage(element: Element): Element[] {
  const line = lineage(element);
  const row = line.find((each) => each.matches(tableRows));
  return row && isLayoutRow(row) ? line.slice(0, Math.max(0, line.indexOf(row) - 1)) : line;
}
