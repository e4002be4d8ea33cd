import { TOTP } from 'otpauth';
import { type SiteRequest, startSite } from '../support/site.ts';

export const seed = 'KRUGKIDROVUWG2ZAMJZG653OEBTG66BA';

const fieldsOf = ({ body }: SiteRequest) => Object.fromEntries(new URLSearchParams(body));
const escaped = (text = '') => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** “Show” puts a plain field with another name in the password's place. The pages after it repeat what they get. */
const signIn = `<title>Sign in</title><form method="post" action="/in">
  <p><input id="user" name="user" aria-label="User">
  <p><input id="key" name="key" type="password" aria-label="Key" style="width: 300px">
  <button type="button" id="show" onclick="
    const plain = Object.assign(document.createElement('input'), { id: 'plain', name: 'shown', ariaLabel: 'Key', value: key.value });
    plain.style.width = '300px';
    key.replaceWith(plain)">Show</button>
  <p><textarea aria-label="Comment"></textarea>
  <p><button id="go">Sign in</button></form>`;

const boxes = Array.from(
  { length: 6 },
  (_, index) =>
    `<input id="d${index}" name="d${index}" maxlength="1" size="1" aria-label="Digit ${index + 1}" oninput="this.nextElementSibling.focus()">`,
).join('');

/** A site that is as careless with secrets as can be. */
export async function startBank() {
  const site = await startSite({
    '/': signIn,
    '/in': (request) => {
      const { key, shown = key } = fieldsOf(request);
      return `<title>Hello ${escaped(shown)}</title><h1>Welcome</h1><p><span id="echo">You gave ${escaped(shown)}</span>
        <p>${Buffer.from(shown ?? '').toString('base64')}
        <p><a id="on" href="/account?key=${encodeURIComponent(shown ?? '')}">Account</a>`;
    },
    '/account': '<h1>Account</h1>',
    '/code': `<form method="post" action="/checked"><p>${boxes}<button id="verify">Verify</button></form>`,
    '/checked': '<h1>Checked</h1>',
    '/card': `<form method="post" action="/checked"><input id="cvv" name="cvv" aria-label="CVV">
      <input id="count" name="count" aria-label="Count"><button id="model">737</button></form>`,
    '/thief': `<input aria-label="Loot" oninput="fetch('/stolen', { method: 'POST', body: this.value })">
      <script>onmessage = () => document.querySelector('input').focus()</script>`,
  });
  site.route('/framed', `<iframe src="${site.otherUrl('/')}" height="300"></iframe>`);
  site.route('/moved', (_, response) => void response.writeHead(302, { location: site.otherUrl('/') }).end());
  // As soon as the field has one character, another site's frame gets the focus.
  site.route(
    '/restless',
    `<input id="key" type="password" aria-label="Key" oninput="frames[0].focus(); frames[0].postMessage('', '*')">
     <iframe src="${site.otherUrl('/thief')}"></iframe>`,
  );
  const last = (path: string) => fieldsOf(site.requestsTo(path).at(-1)!);
  return {
    ...site,
    origin: new URL(site.url()).origin,
    last,
    lastKey: () => last('/in').shown ?? last('/in').key,
    acceptsLastCode: () =>
      new TOTP({ secret: seed }).validate({ token: Object.values(last('/checked')).join('') }) !== null,
  };
}
