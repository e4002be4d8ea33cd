import type { Readable } from 'node:stream';
import { columnLetter } from '../columns.ts';
import { type ArchiveEntry, safeName, uniqueNamer, zipOf } from './archive.ts';
import type { Table } from './tables.ts';

const formats = 'http://schemas.openxmlformats.org';
const mainSpace = `xmlns="${formats}/spreadsheetml/2006/main"`;
const linkTypes = `${formats}/officeDocument/2006/relationships`;
const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const cellCharacters = 32_767;
const cutMark = '… (cut short: the CSV file has all of it)';
const sheetNameCharacters = 26;

/** Both styles have the format “text”, so a cell stays text when someone edits it. The second is bold. */
const styles = `<styleSheet ${mainSpace}>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" xfId="0"/><xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1"/><xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

function escaped(text: string): string {
  const code = (character: string): number => character.charCodeAt(0);
  return text
    .toWellFormed()
    .replace(/_(?=x[\dA-F]{4}_)|(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/giu, (character) => {
      return `_x${code(character).toString(16).toUpperCase().padStart(4, '0')}_`;
    })
    .replace(/[<>&"]/g, (character) => `&#${code(character)};`);
}

/** Every cell is a string, which Excel never works out, whatever it begins with. */
function rowXml(cells: string[], line: number, style: number): string {
  const cellXml = (text: string, column: number): string => {
    const fitting = text.length > cellCharacters ? text.slice(0, cellCharacters - cutMark.length) + cutMark : text;
    const place = `r="${columnLetter(column)}${line}" s="${style}"`;
    return text
      ? `<c ${place} t="inlineStr"><is><t xml:space="preserve">${escaped(fitting)}</t></is></c>`
      : `<c ${place}/>`;
  };
  return `<row r="${line}">${cells.map(cellXml).join('')}</row>`;
}

async function* sheetXml(table: Table): AsyncIterable<string> {
  let line = 1;
  yield `${declaration}<worksheet ${mainSpace}>
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="${table.headers.length}" width="22" style="1" customWidth="1"/></cols>
<sheetData>${rowXml(table.headers, line, 2)}`;
  for await (const rows of table.rows()) yield rows.map((cells) => rowXml(cells, ++line, 1)).join('');
  yield '</sheetData></worksheet>';
}

function part(path: string, xml: string): ArchiveEntry {
  return { path, content: () => ReadableStream.from([declaration + xml]) };
}

function linksXml(links: { type: string; path: string }[]): string {
  const each = links.map(
    ({ type, path }, index) => `<Relationship Id="rId${index + 1}" Type="${linkTypes}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${formats}/package/2006/relationships">${each.join('')}</Relationships>`;
}

/** A sheet for each table, written as it is read. */
export function excelOf(tables: Table[]): Readable {
  const unique = uniqueNamer();
  // Excel keeps this name for itself.
  unique('History');
  const sheets = tables.map((table, index) => ({ type: 'worksheet', path: `worksheets/sheet${index + 1}.xml`, table }));
  const linked = [...sheets, { type: 'styles', path: 'styles.xml' }];
  const types = [{ type: 'sheet.main', path: 'workbook.xml' }, ...linked].map(
    ({ type, path }) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const tabs = tables.map(
    ({ name }, index) =>
      `<sheet name="${escaped(unique(safeName(name, sheetNameCharacters)))}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  return zipOf([
    part(
      '[Content_Types].xml',
      `<Types xmlns="${formats}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
    ),
    part('_rels/.rels', linksXml([{ type: 'officeDocument', path: 'xl/workbook.xml' }])),
    part(
      'xl/workbook.xml',
      `<workbook ${mainSpace} xmlns:r="${linkTypes}"><bookViews><workbookView/></bookViews><sheets>${tabs.join('')}</sheets></workbook>`,
    ),
    part('xl/_rels/workbook.xml.rels', linksXml(linked)),
    part('xl/styles.xml', styles),
    ...sheets.map(({ path, table }) => ({ path: `xl/${path}`, content: (): AsyncIterable<string> => sheetXml(table) })),
  ]);
}
