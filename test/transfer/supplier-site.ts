import { fixture } from '../routines/harness/fixture.ts';

/** A sign-in, a form with a frame and a shadow root, a help window, and a page of documents. */
export const startSupplierSite = fixture({
  '/': () => `<h1>Sign in</h1><form method="post" action="/in"><label>User <input id="user" name="user"></label>
    <label>Password <input id="pw" name="pw" type="password"></label><button>Sign in</button></form>`,
  '/in': ({ form, save, response }) => (save(form), void response.writeHead(303, { location: '/new' }).end()),
  '/new': () => `<h1>New supplier</h1><iframe src="/bank"></iframe><gift-note></gift-note>
    <a href="/terms" target="_blank">Terms</a>
    <table><tr><th>Buyer<th></tr>${['Anna', 'Ann', 'Bob'].map((name) => `<tr><td><a href="#" onclick="save({ buyer: '${name}' })">${name}</a><td>Sales`).join('')}</table>
    <p><span id="draft" ondblclick="save({ draft: true })">Keep as a draft for later</span></p>
    <form method="post" action="/save"><p><label>Supplier <input id="supplier" name="supplier"></label>
    <p><label>Country <select id="country" name="country"><option value="">None<option value="1">Peru<option value="2">Chile</select></label>
    <p><label><input id="active" name="active" type="checkbox"> Active</label>
    <p><input name="reference"><p><button><span>Save</span></button></form>
    <script>customElements.define('gift-note', class extends HTMLElement { connectedCallback() {
      this.attachShadow({ mode: 'open' }).innerHTML = '<input id="note" aria-label="Note" onchange="save({ note: this.value })">';
    } })</script>`,
  '/bank': () =>
    `<label>Account <input id="account"></label><button onclick="save({ account: account.value })">Link</button>`,
  '/terms': () => `<button id="agree" onclick="save({ agreed: true })">I agree</button>`,
  '/documents': () => `<h1>Documents</h1>
    <label>Password <input id="pw" type="password" onchange="save({ pw: this.value })"></label>
    <table><tr><th>Supplier<th>Pick</tr>${['Anna', 'Ann', 'Bob'].map((name) => `<tr><td>${name}<td><input type="checkbox" onchange="save({ picked: '${name}' })">`).join('')}</table>
    <label>Contract <input id="contract" type="file" onchange="files[0].text().then((text) => save({ contract: text })).then(() => (said.textContent = 'Contract filed'))"></label>
    <p id="said"></p><a href="/invoice">Invoice</a>`,
  '/invoice': ({ response }) =>
    void response.writeHead(200, { 'content-disposition': 'attachment; filename=invoice.txt' }).end('Total: 12'),
});

/** As Chrome's Recorder saves a visit to that site. */
export function recordingOf(site: string, password: string) {
  const at = (selectors: string[][], more = {}) => ({ target: 'main', selectors, ...more });
  const byId = (name: string, id: string, ...more: string[][]) => [
    [`aria/${name}`],
    [`#${id}`],
    [`xpath///*[@id="${id}"]`],
    [`pierce/#${id}`],
    ...more,
  ];
  const click = (selectors: string[][], more = {}) => ({
    type: 'click',
    ...at(selectors, more),
    offsetY: 9,
    offsetX: 40,
  });
  const change = (value: string, selectors: string[][], more = {}) => ({
    type: 'change',
    value,
    ...at(selectors, more),
  });
  const key = (type: string, name: string, more = {}) => ({ type, target: 'main', key: name, ...more });
  const leadsTo = (url: string) => ({ assertedEvents: [{ type: 'navigation', url, title: '' }] });
  const note = [['aria/Note'], ['gift-note', '#note'], ['pierce/#note']];
  const reference = [
    ['p:nth-of-type(4) > input'],
    ['xpath//html/body/form/p[4]/input'],
    ['pierce/p:nth-of-type(4) > input'],
  ];
  const draft = [['#draft'], ['xpath///*[@id="draft"]'], ['pierce/#draft'], ['text/Keep as a draft']];
  return {
    title: 'Add the supplier Acme for the buyer Bob',
    steps: [
      { type: 'setViewport', width: 1200, height: 700, deviceScaleFactor: 1, isMobile: false, hasTouch: false },
      { type: 'navigate', url: 'chrome://new-tab-page/', ...leadsTo('chrome://new-tab-page/') },
      { type: 'navigate', url: `${site}/`, ...leadsTo(`${site}/`) },
      click(byId('User', 'user')),
      change('carla', byId('User', 'user')),
      key('keyDown', 'Tab'),
      key('keyUp', 'Tab'),
      key('keyDown', 'Shift'),
      change(password.slice(0, 1), byId('Password', 'pw')),
      key('keyUp', 'Shift'),
      key('keyUp', password.slice(0, 1).toLowerCase()),
      change(password, byId('Password', 'pw', [`text/${password}`])),
      key('keyDown', 'Enter', leadsTo(`${site}/new`)),
      key('keyUp', 'Enter'),
      click(byId('Account', 'account'), { frame: [0] }),
      change('GB-100', byId('Account', 'account'), { frame: [0] }),
      click([['aria/Link'], ['button'], ['xpath//html/body/button'], ['pierce/button'], ['text/Link']], { frame: [0] }),
      click(note),
      change('Fragile', note),
      click([['aria/Terms'], ['body > a'], ['xpath//html/body/a'], ['text/Terms']]),
      click(byId('I agree', 'agree'), { target: `${site}/terms` }),
      click([['aria/Bob[role="link"]'], ['tr:nth-of-type(4) a'], ['xpath//html/body/table/tbody/tr[4]/td[1]/a']]),
      { type: 'hover', ...at(draft) },
      click(draft),
      { ...click(draft), type: 'doubleClick' },
      { type: 'scroll', target: 'main', x: 0, y: 300 },
      click(byId('Supplier', 'supplier')),
      change('Acmee', byId('Supplier', 'supplier')),
      key('keyDown', 'Backspace'),
      key('keyUp', 'Backspace'),
      change('Acme', byId('Supplier', 'supplier', ['text/Acmee'])),
      click(byId('Country', 'country')),
      change('1', byId('Country', 'country')),
      click(byId('Active', 'active')),
      change('on', byId('Active', 'active')),
      click(reference),
      change('R-77', reference),
      click(
        [['aria/Save', 'aria/[role="generic"]'], ['form span'], ['xpath//html/body/form/p[5]/button/span']],
        leadsTo(''),
      ),
      { type: 'waitForElement', ...at([['p'], ['text/Your changes were saved.']]) },
      { type: 'waitForExpression', expression: 'document.title' },
    ],
  };
}
