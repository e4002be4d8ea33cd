import { buffer } from 'node:stream/consumers';
import { limits, type Parameter, type Routine } from '@watch-and-learn/contracts';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import writeExcel from 'write-excel-file/node';
import { previewOf, readSheet, rowsFor } from './index.ts';
import { zipOf } from './results/archive.ts';
import { resultsFile } from './results/index.ts';

const parameter = (name: string, label: string, more: Partial<Parameter> = {}): Parameter => ({
  ...{ name, label, secret: false, required: true, example: 'taught' },
  ...more,
});
const routineOf = (...parameters: Parameter[]) =>
  ({ parameters, steps: [], wordings: [], createdAt: '2027-01-01T00:00:00Z' }) as unknown as Routine;

const [name, code] = [parameter('name', 'Company name'), parameter('postal_code', 'ZIP')];
const suppliers = routineOf(name, code);
const dated = routineOf(parameter('due', 'Due', { kind: 'date', dateOrder: 'mdy', example: '2027-03-14' }));

async function rows(file: string | Buffer, routine = suppliers, options = {}) {
  const sheet = await readSheet(Buffer.from(file), { parameters: routine.parameters, ...options });
  return rowsFor(routine, sheet, options);
}
const values = async (...given: Parameters<typeof rows>) =>
  (await rows(...given)).map((row) => Object.values(row.arguments));
const excel = (...sheets: [string, unknown[][]][]) =>
  writeExcel(sheets.map(([sheet, data]) => ({ sheet, data })) as any).toBuffer();
const clean = [
  ['Acme', '007'],
  ['Bø, Ltd', '0150'],
];

describe('CSV', () => {
  test.each(
    Object.entries({
      commas: 'name,postal_code\nAcme,007\n"Bø, Ltd",0150\n',
      semicolons: 'name;postal_code\nAcme;007\nBø, Ltd;0150',
      tabs: 'id\tname\tpostal_code\n\tAcme\t007\n\tBø, Ltd\t0150\n',
      'a byte-order mark and CRLF': '\uFEFF"name";"postal_code"\r\nAcme;007\r\nBø, Ltd;0150\r\n',
      'a sep line': 'sep=;\nname;postal_code\nAcme;007\nBø, Ltd;0150\n',
      'labels, in other case and with stray marks': ' COMPANY  Name* ;zip:\nAcme;007\nBø, Ltd;0150\n',
      'spaces after commas': 'name, Postal-Code\nAcme, 007\n "Bø, Ltd" , 0150\n',
      'empty rows': '\n\nname;postal_code\n\n;\nAcme;007\n  \nBø, Ltd;0150\n;;\n',
      'a title': 'Suppliers, week 3, 2027\nBy:;Ann\n\nname;postal_code\nAcme;007\nBø, Ltd;0150\n',
      'extra columns': 'x;postal_code;x;name;\n1;007;"a\nb";Acme;\n2;0150;5" disk;Bø, Ltd;\n',
      'a code fence': '```csv\nname;postal_code\nAcme;007\nBø, Ltd;0150\n```\n',
      'a header that comes again': 'name;postal_code\nAcme;007\nname;postal_code\nBø, Ltd;0150\n',
    }),
  )('reads a file with %s', async (_form, file) => expect(await values(file)).toEqual(clean));

  test('numbers lines as a spreadsheet does, and keeps the other columns', async () => {
    expect(await rows('Title\r\n\r\nname,zip,Note\r\n"A\r\nB",1,x\r\n\r\nC,2')).toEqual([
      { line: 4, arguments: { name: 'A\nB', postal_code: '1' }, extra: { Note: 'x' } },
      { line: 6, arguments: { name: 'C', postal_code: '2' }, extra: { Note: '' } },
    ]);
  });

  test.each(['name', 'Supplier'])('keeps the commas of a single column headed %s', async (header) => {
    const sheet = await readSheet(Buffer.from(`${header}\nSmith, Jo\n"Doe, Al"\nRoe, Bo`), { parameters: [name] });
    expect(sheet).toMatchObject({ headers: [header] });
    expect(sheet.rows.flatMap(({ cells }) => cells)).toEqual(['Smith, Jo', 'Doe, Al', 'Roe, Bo']);
  });

  test('finds headers under a title although none matches, so that columns can be chosen', async () => {
    const file = 'Leverandører, uke 3\n\nFirma;Postnr\nAcme;007\nBø, Ltd;0150';
    expect(await readSheet(Buffer.from(file), suppliers)).toMatchObject({ headers: ['Firma', 'Postnr'] });
    expect(await values(file, suppliers, { columns: { name: 'firma', postal_code: 'Postnr' } })).toEqual(clean);
  });

  test.each<[string | Buffer, RegExp]>([
    [Buffer.from('name,zip\nBø,1', 'latin1'), /not UTF-8.*CSV UTF-8/],
    [Buffer.from('name,zip\nA,1', 'utf16le'), /UTF-8/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old format/],
    [Buffer.from('PK\x03\x04 and no more'), /damaged/],
    ['', /empty/],
    ['name,zip\n', /no rows/],
    ['name,city\nA,Oslo', /column for “postal_code” \(“ZIP”\) is missing.*“city”/],
    ['name,zip,Name\nA,1,B', /More than one column could feed “name”/],
    ['name,zip\nA,1\n"B,2\nC,3', /Line 3 has a quotation mark/],
    ['name;zip\n"A;1\n"B";2', /Line 2 has a quotation mark/],
    ['"name;zip\nA;1', /Line 1 has a quotation mark/],
    ['name,zip\nA,1\nSmith, Jo,2', /Line 3: It has 3 cells/],
    ['name,zip,note\nA,1,\nSmith, Jo,2,', /Line 3: It has 4 cells/],
    [`name,zip\nA,1${','.repeat(2 ** 21)}`, /Line 2 is too long/],
    ['name,zip\nA,1\n\n,2', /Line 4, “name”: It is empty/],
    ['name,zip,note\nA,1,#REF!\nB,#N/A,', /^Line 3, “zip”: Excel shows the error #N\/A there. Nothing/],
    [`name,zip\n${'A,1\n'.repeat(limits.batchRows + 1)}`, /more than 50,000 rows/],
  ])('names what is wrong %#', (file, cause) => expect(rows(file)).rejects.toThrow(cause));

  test('gives the same values however the file is saved', async () => {
    const cell = fc
      .string({ unit: fc.constantFrom(...'ab0 ,;\t"\n|é='), minLength: 1, maxLength: 8 })
      .filter((text) => text === text.trim());
    const saved = fc.record({
      table: fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 }),
      delimiter: fc.constantFrom(',', ';', '\t'),
      ending: fc.constantFrom('\n', '\r\n'),
      top: fc.constantFrom('', '\uFEFF', 'Suppliers; all, 2027\n\n'),
      quoted: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(saved, async ({ table, delimiter, ending, top, quoted }) => {
        const text = top + stringify([['Name', ' zip'], [], ...table], { delimiter, quoted });
        expect(await values(text.replaceAll('\n', ending))).toEqual(table);
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});

describe('values', () => {
  test('an empty cell never gets the taught value', async () => {
    const optional = (kind?: 'list') => routineOf(name, parameter('note', 'Note', { required: false, kind }));
    expect(await values('name,note\nA,', optional())).toEqual([['A', '']]);
    await expect(rows('name,note\nA,', optional('list'))).rejects.toThrow(/Line 2, “note”: It is empty/);
  });

  test('an accent is joined to its letter, and other characters stay', async () => {
    expect(await values('name,zip\nCafe\u0301 \uFA10,１２')).toEqual([['Caf\u00E9 \uFA10', '１２']]);
  });

  test('a column of dates is read in one order, which it shows or is told', async () => {
    expect(await values('due\n03/04/2027\n25/12/2027 00:00', dated)).toEqual([['2027-04-03'], ['2027-12-25']]);
    expect(await values('due\n03/04/2027', dated, { dateOrder: 'dmy' })).toEqual([['2027-04-03']]);
    await expect(rows('due\n03/04/2027', dated)).rejects.toThrow(/Line 2.*3 April 2027 or 4 March 2027/);
    await expect(rows('due\n12/25/2027\n25/12/2027\n03/04/2027', dated)).rejects.toThrow(/Line 4/);
  });

  test('a preview warns of rows that may not be meant', async () => {
    const sheet = await readSheet(Buffer.from('name;zip\nA;1\nB;4,71235E+12\nA;1\nTotal;3'), suppliers);
    expect((await previewOf(suppliers, sheet, {}, {})).warnings).toEqual([
      expect.stringMatching(/total.*line 5/),
      expect.stringMatching(/digits.*line 3/),
      expect.stringMatching(/same as an earlier row.*line 4/),
    ]);
  });

  test('a secret is in no preview, and is not kept as another column', async () => {
    const routine = routineOf(name, parameter('password', 'Password', { secret: true }));
    const file = Buffer.from('name,password\nA,hunter2');
    const sheet = await readSheet(file, routine);
    for (const columns of [{}, { password: '' }] as Record<string, string>[]) {
      expect(JSON.stringify(await previewOf(routine, sheet, { columns }, {}))).not.toContain('hunter2');
    }
    expect(JSON.stringify(await rows(file, routine, { columns: { password: '' } }))).not.toContain('hunter2');
  });
});

describe('Excel', () => {
  const day = (format: string) => ({ value: new Date('2027-04-03T00:00Z'), format });

  test('gives what Excel shows', async () => {
    const cells = [{ value: 7, format: '00000' }, 0.1 + 0.2, 4712345678901, 1e21, { value: 0.125, format: '0.0%' }];
    const file = await excel(['A', [['Title'], [], ['name'], ...[...cells, true, day('dd.mm.yyyy')].map((c) => [c])]]);
    const shown = ['00007', '0.3', '4712345678901', '1000000000000000000000', '12.5%', 'TRUE', '03.04.2027'];
    expect((await values(file, routineOf(name))).flat()).toEqual(shown);
  });

  test('gives a date parameter the day itself', async () => {
    const file = await excel(['A', [['due'], [day('dd/mm/yy')], [day('mm/dd/yyyy hh:mm')]]]);
    expect(await values(file, dated)).toEqual([['2027-04-03'], ['2027-04-03']]);
  });

  test('takes the sheet whose headers fit, and asks if several do', async () => {
    const table = [['name', 'zip'], ...clean];
    expect(await values(await excel(['Notes', [['Hi'], ['there']]], ['Data', table]))).toEqual(clean);
    const weeks = await excel(['Week 1', table.slice(0, 2)], ['Week 2', table]);
    await expect(rows(weeks)).rejects.toThrow(/several sheets.*“Week 1”, “Week 2”/);
    expect(await values(weeks, suppliers, { sheet: 'week 2' })).toEqual(clean);
  });

  function workbook(sheet: () => Iterable<string>) {
    const link = (type: string, to: string) => `<R><Relationship Id="a" Type="x/${type}" Target="${to}"/></R>`;
    const parts = {
      '_rels/.rels': () => [link('officeDocument', '/book.xml')],
      'book.xml': () => ['<x:workbook><x:sheet name="A" r:id="a"/></x:workbook>'],
      '_rels/book.xml.rels': () => [link('worksheet', 'a.xml')],
      'a.xml': sheet,
    };
    return buffer(
      zipOf(Object.entries(parts).map(([path, of]) => ({ path, content: () => ReadableStream.from(of()) }))),
    );
  }
  const column = (cell: string) =>
    workbook(() => [`<s><row><c t="str"><v>name</v></c></row><row r="5">${cell}</row></s>`]);

  test("takes a formula's value, and names one that has none", async () => {
    const one = routineOf(name);
    expect(await values(await column('<c><f>1+1</f><v>2</v></c>'), one)).toEqual([['2']]);
    await expect(rows(await column('<c t="e"><f>x</f><v>#N/A</v></c>'), one)).rejects.toThrow(/Line 5.*#N\/A/);
    await expect(rows(await column('<c><f>1+1</f></c>'), one)).rejects.toThrow(/Line 5.*no value yet/);
  });

  test('refuses what would unpack to too much', async () => {
    const megabytes = Array<string>(limits.unpackedSheetBytes / 2 ** 20 + 1).fill(' '.repeat(2 ** 20));
    await expect(rows(await workbook(() => megabytes))).rejects.toThrow(/unpacks to more than/);
  });
});

test.each(['csv', 'xlsx'] as const)('results as %s can feed a new batch, value for value', async (format) => {
  const cell = fc
    .array(fc.constantFrom(...'a0 ,;"\n=+-@<&é\u0001', '_x000A_'), { minLength: 1, maxLength: 6 })
    .map((pieces) => pieces.join(''))
    .filter((text) => text === text.trim());
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 }), async (table) => {
      const stored = table.map(([first, second], index) => ({
        ...{ number: index + 1, status: 'failed' as const, tries: 1, outputs: { ZIP: 'an output' } },
        ...{ arguments: { name: first, postal_code: second }, extra: { Name: 'not used' } },
      }));
      const query = { format, separator: 'comma' as const };
      const { bytes } = await resultsFile({ total: 4 }, () => ReadableStream.from(stored), query, {} as never);
      expect(await values(await buffer(bytes))).toEqual(table);
    }),
    { seed: 6, numRuns: 40 },
  );
});
