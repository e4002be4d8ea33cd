import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { call, done, type GeminiStandIn, startGemini } from '../stand-ins/gemini.ts';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { openUi, startUi, type Ui } from '../support/ui.ts';

// An administrator and a teammate, each in their own browser. Each test carries on from the one before.
let gemini: GeminiStandIn;
let product: Product;
let site: Site;
let admin: Ui;
let ann: Ui;

const cookies: (string | undefined)[] = [];
const annsPassword = 'correct horse battery';
const markup = '<img src="http://127.0.0.1:9/x" onerror="alert(1)">';

beforeAll(async () => {
  admin = await startUi();
  ann = await openUi();
  gemini = await startGemini();
  site = await startSite({
    '/door': '<form method="post" action="/in"><label>Password <input type="password" name="word"></label></form>',
    '/in': (_request, response) => {
      cookies.push(response.req.headers.cookie);
      response.setHeader('set-cookie', 'pass=yes');
      return '<h1>Welcome</h1>';
    },
    '/files': `<title>${markup}</title><form method="post" action="/deleted"><button>Delete report</button></form>`,
    '/deleted': '<h1>Gone</h1>',
  });
  product = await startProduct(gemini.settings);
  await admin.page.goto(product.signInLink);
});
afterEach(() => expect([...admin.crashes.splice(0), ...ann.crashes.splice(0)]).toEqual([]));
afterAll(() => Promise.all([admin?.stop(), ann?.stop(), product?.stop(), site?.stop(), gemini?.close()]));

const follow = (ui: Ui, name: string) => ui.page.getByRole('link', { name, exact: true }).click();
const rowOf = (ui: Ui, name: string) => ui.page.getByRole('group', { name, exact: true });
async function manageAnn(choice: string) {
  await admin.button('Manage ann@example.com').click();
  await admin.page.getByRole('menuitem', { name: choice }).click();
}

test('an invitation works once, and its password signs in', async () => {
  await follow(admin, 'Administration');
  await admin.button('Invite someone').click();
  await admin.dialog.getByLabel('Email').fill('ann@example.com');
  await admin.button('Invite').click();
  const link = await admin.dialog.getByLabel('Link', { exact: true }).inputValue();
  await admin.button('Done').click();

  await ann.page.goto(link);
  await ann.page.getByLabel('New password').fill(annsPassword);
  await ann.button('Set password and sign in').click();
  await ann.button('Open a browser').waitFor();
  expect(await ann.page.getByRole('link', { name: 'Administration' }).count()).toBe(0);
  await ann.page.getByRole('button', { name: 'Account and theme' }).click();
  await ann.page.getByRole('menuitem', { name: 'Sign out' }).click();
  await ann.page.waitForURL(/sign-in/);

  await ann.page.goto(link);
  await ann.page.getByRole('heading', { name: 'This link does not work' }).waitFor();
  await follow(ann, 'Go to sign-in');
  await ann.page.getByLabel('Email').fill('ann@example.com');
  await ann.page.getByLabel('Password').fill('not her password');
  await ann.button('Sign in').click();
  await ann.page.locator('form').getByRole('alert').waitFor();
  await ann.page.getByLabel('Password').fill(annsPassword);
  await ann.button('Sign in').click();
  await ann.button('Open a browser').waitFor();
});

test('a token is shown once, works, and stops working when revoked', async () => {
  await follow(ann, 'Settings');
  await follow(ann, 'API tokens');
  await ann.button('New token').click();
  await ann.dialog.getByLabel('Name').fill('Import');
  await ann.button('Make token').click();
  const token = await ann.dialog.getByLabel('Token', { exact: true }).inputValue();
  await ann.button('Copy').click();
  expect(await ann.page.evaluate('navigator.clipboard.readText()')).toBe(token);
  await ann.button('Done').click();
  const status = async () =>
    (await fetch(`${product.url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status()).toBe(200);
  await ann.button('Revoke', rowOf(ann, 'Import')).click();
  await ann.button('Revoke', ann.dialog).click();
  await expect.poll(status).toBe(401);
});

test('a taught password is saved on request, and a profile keeps the sign-in', async () => {
  await ann.openBrowser();
  await ann.say(`Navigate to ${site.url('/door')}`);
  await ann.button('Teach').click();
  await ann.showing('Control');
  await ann.clickScreen(await site.pointOf('/door', 'input'));
  await ann.page.keyboard.type('Anns-door-9\n');
  await site.received('/in');
  await ann.button('Finish').click();
  await ann.dialog.getByLabel('Description').fill('Unlock the door');
  await ann.dialog.getByLabel('as a secret').check();
  await ann.button('Save routine').click();
  await ann.chat.getByText('Routine saved').waitFor();
  await ann.button('Keep sign-ins').click();
  await ann.button('Keep sign-ins', ann.dialog).click();
  await ann.page.getByRole('link', { name: 'Work' }).waitFor();
  await ann.button('End session').click();
  await ann.button('End session', ann.dialog).click();
  await ann.page.getByText('This session has ended').waitFor();

  await follow(ann, 'Work');
  await ann.button('Forget 127.0.0.1').waitFor();
  await follow(ann, 'Secrets');
  await rowOf(ann, 'password')
    .getByText(new URL(site.url('/')).origin)
    .waitFor();

  await ann.openBrowser();
  expect(await ann.say('Unlock the door')).toMatch(/^Done/);
  expect(site.requestsTo('/in')[1]).toMatchObject({ body: 'word=Anns-door-9' });
  expect(cookies).toEqual([undefined, 'pass=yes']);
});

test("the agent asks before it deletes, and neither a page's nor a model's markup loads anything", async () => {
  await ann.say(`Navigate to ${site.url('/files')}`);
  gemini.script([
    (request) => call('browser_click', { target: request.ref('button "Delete report') }),
    done(`Tidied. ![chart](${site.url('/beacon')}) ${markup}`),
  ]);
  await ann.send('Tidy this up a bit');
  await ann.button('Go ahead').waitFor();
  expect(site.requestsTo('/deleted')).toEqual([]);
  expect(await ann.outcomeOf(() => ann.button('Go ahead').click())).toMatch(/^Done/);
  expect(site.requestsTo('/deleted')).toHaveLength(1);
  expect([...ann.origins]).toEqual([product.url]);

  await ann.button('Delete this run').last().click();
  await ann.button('Delete run').click();
  await ann.chat.getByText('Tidy this up a bit').waitFor({ state: 'detached' });
});

test('the content security policy stops a script or picture that got into a page', async () => {
  await ann.page.evaluate((url) => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    new Image().src = url;
  }, site.url('/beacon'));
  await expect.poll(() => ann.crashes).toHaveLength(2);
  ann.crashes.length = 0;
  expect(await ann.page.evaluate('window.ran')).toBeUndefined();
  expect(site.requestsTo('/beacon')).toEqual([]);
});

test("a shared routine is its owner's to change, and a second edit does not undo the first", async () => {
  await follow(ann, 'Routines');
  await ann.page.getByRole('link', { name: 'Unlock the door' }).click();
  await ann.button('Share').click();
  await ann.button('Share with the team').click();
  await ann.button('Stop sharing').waitFor();

  await follow(admin, 'Routines');
  await admin.page.getByRole('link', { name: 'Shared by ann@example.com' }).click();
  await admin.button('Run routine').waitFor();
  expect(await admin.button('Edit').count()).toBe(0);

  await ann.button('Edit').click();
  const route = `${product.url}/api/v1/routines/${new URL(ann.page.url()).searchParams.get('id')}`;
  await ann.page.request.patch(route, { data: { tags: ['doors'] } });
  await ann.button('Save changes').click();
  await ann.dialog.getByText('changed elsewhere').waitFor();
  await ann.button('Cancel').click();
  await ann.page.getByText('doors', { exact: true }).waitFor();
});

test('an administrator sees sessions, usage and the audit log, and disabling signs the user out', async () => {
  await follow(ann, 'Sessions');
  await ann.page.getByRole('link', { name: /Open$/ }).click();
  await ann.showing('Observe');
  await follow(admin, 'Administration');
  await follow(admin, 'Live sessions');
  await rowOf(admin, 'ann@example.com').getByText(ann.sessionId()).waitFor();
  await follow(admin, 'Model usage');
  await rowOf(admin, 'ann@example.com').getByText('2 calls').waitFor();
  await follow(admin, 'Audit log');
  await admin.page.getByLabel('What').selectOption('session.control_taken');
  await expect.poll(() => admin.page.locator('main li').allTextContents()).toEqual([expect.stringContaining('ann@')]);

  await follow(admin, 'Users');
  await manageAnn('Disable');
  await admin.button('Disable', admin.dialog).click();
  await ann.page.waitForURL(/sign-in/);
  await manageAnn('Hand routines over');
  await admin.dialog.getByLabel('New owner').selectOption({ label: 'admin@example.com' });
  await admin.button('Hand over').click();
  await admin.page.getByText('Handed over 1 routine.').waitFor();
});
