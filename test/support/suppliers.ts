import { startSite } from './site.ts';

export interface Supplier {
  name: string;
  code: string;
}

const escaped = (text: string) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const invoiceOf = ({ code }: Supplier) => `%PDF-1.4\n% Invoice for supplier ${code}\n%%EOF\n`;

const page = (title: string, body: string) => `<title>${title} - Purchasing</title>
  <body bgcolor="#f4f1e8" style="font: 16px Verdana, sans-serif"><table width="100%" cellpadding="12">
  <tr bgcolor="#c9d6e8"><td><b>Purchasing 4.2</b> &nbsp; <a id="new" href="/new">New supplier</a></td></tr>
  <tr><td><h2>${title}</h2>${body}</td></tr></table>`;

const form = (complaint = '') =>
  page(
    'New supplier',
    `${complaint}<form method="post" action="/save"><table cellpadding="6">
      <tr><td>Company name</td><td><input name="f1" size="40"></td></tr>
      <tr><td>Supplier code</td><td><input name="f2" size="10"></td></tr>
      <tr><td></td><td><input type="submit" value="Save"></td></tr></table></form>`,
  );

/** An old application, with no labels, which takes the same record twice and opens invoices in a tab. */
export async function startSupplierSite() {
  const records: Supplier[] = [];
  const state = { closed: false };
  const site = await startSite({
    '/': () =>
      state.closed
        ? '<title>Closed</title><h1>Closed for stocktaking</h1>'
        : page('Suppliers', '<p>Choose a task above.</p>'),
    '/new': form(),
    '/save': ({ body }, response) => {
      const { f1: name = '', f2: code = '' } = Object.fromEntries(new URLSearchParams(body));
      if (!/^\d+$/.test(code)) return form('<p><font color="red">Error: the code must be a number.</font></p>');
      response.writeHead(303, { location: `/supplier?id=${records.push({ name, code })}` }).end();
    },
    '/supplier': ({ query }) =>
      page(
        'Supplier saved',
        `<p>${escaped(records[Number(query.id) - 1]!.name)}</p>
        <p><a id="invoice" target="_blank" href="/invoice?id=${query.id}">Invoice</a></p>`,
      ),
    '/invoice': ({ query }, response) => {
      const record = records[Number(query.id) - 1]!;
      const disposition = `inline; filename="invoice-${record.code}.pdf"`;
      response.writeHead(200, { 'content-type': 'application/pdf', 'content-disposition': disposition });
      response.end(invoiceOf(record));
    },
  });
  return { ...site, records, state };
}

export type SupplierSite = Awaited<ReturnType<typeof startSupplierSite>>;

interface Hands {
  click(point: { x: number; y: number }): Promise<unknown>;
  type(text: string): Promise<unknown>;
}

export const taught = { name: 'Acme Tools', code: '0042' };
export const taughtDescription = 'Add the supplier Acme Tools with the code 0042';

/** From the site's first page. */
export async function enterSupplier(site: SupplierSite, hands: Hands) {
  await hands.click(await site.pointOf('/', '#new'));
  for (const [field, text] of Object.entries({ f1: taught.name, f2: taught.code })) {
    await hands.click(await site.pointOf('/new', `[name=${field}]`));
    await hands.type(text);
  }
  await hands.click(await site.pointOf('/new', '[type=submit]'));
  await hands.click(await site.pointOf('/supplier', '#invoice'));
  await site.received('/invoice');
}
