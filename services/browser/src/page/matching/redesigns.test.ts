import type { Target } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { choose } from './choose.ts';
import { aligner } from './rows.ts';

interface Control {
  caption: string;
  name?: string;
  id?: string;
  button?: boolean;
  more?: Partial<Target>;
}

/** A form's controls as the page describes them. */
function form(controls: Control[], heading = 'New contact', action = '/contacts'): Target[] {
  return controls.map((control, index) => {
    const { caption, name, id, button, more } = control;
    const others = controls.filter((other) => other !== control);
    const goesAhead = controls.filter((each) => each.button && each.caption !== 'Cancel');
    return {
      ...(button
        ? { tag: 'button', role: 'button', text: caption }
        : { tag: 'input', role: 'textbox', label: caption }),
      name: caption,
      attributes: { ...(name && { name }), ...(id && { id }) },
      neighbours: { heading },
      position: { index: 0, count: controls.filter((each) => each.caption === caption).length },
      path: `form > p:nth-of-type(${index + 1}) > ${button ? 'button' : 'input'}`,
      group: {
        action,
        fields: others.filter((each) => !each.button).map((each) => each.name ?? each.caption),
        companions: others.filter((each) => each.button === button).map((each) => each.caption),
        submits: (goesAhead.length === 1 && goesAhead[0] === control) || undefined,
      },
      ...more,
    };
  });
}

function chosen(target: Target, candidates: Target[], slotted: string[] = []) {
  const choice = choose(
    { target, slotted },
    candidates.map((each, index) => ({ target: each, index })),
  );
  return 'found' in choice ? choice.found.index : 'tied' in choice ? 'tied' : 'missing';
}

const city = { caption: 'City', name: 'city' };
const press = (caption: string, id?: string): Control => ({ caption, id, button: true });

test.each<[Control, Control, number | string]>([
  [{ caption: 'Surname' }, { caption: 'Last name' }, 0],
  [{ caption: 'Surname', name: 'surname' }, { caption: 'Last name', name: 'last_name' }, 0],
  [{ caption: 'Notes', name: 'notes' }, { caption: 'Anything else?', name: 'notes' }, 0],
  [{ caption: 'Name', id: 'a' }, { caption: 'Contact name', id: 'b' }, 0],
  [{ caption: 'Name', id: 'a' }, { caption: 'Pet name', id: 'a' }, 'missing'],
  [{ caption: 'Phone', id: 'a' }, { caption: 'Shoe', id: 'a' }, 'missing'],
  [{ caption: 'Phone', name: 'q3' }, { caption: 'Shoe', name: 'q3' }, 'missing'],
  [{ caption: 'Phone', name: 'phone' }, { caption: 'Fax', name: 'phone' }, 'missing'],
  [{ caption: 'Phone', name: 'phone' }, { caption: 'Phone', name: 'fax' }, 'missing'],
  [{ caption: 'Email', name: 'email' }, { caption: 'Email', name: 'user[email]' }, 0],
  [{ caption: 'Street', name: 'billing_street' }, { caption: 'Street', name: 'shipping_street' }, 'missing'],
  [{ caption: 'Phone number', name: 'phone' }, { caption: 'Blue Badge number', name: 'phone' }, 'missing'],
  [{ caption: 'Policy number', name: 'policy' }, { caption: 'Passport number', name: 'policy' }, 'missing'],
  [{ caption: 'Surname', name: 'surname' }, { caption: 'Allergies', name: 'surname' }, 'missing'],
  [{ caption: 'Owner', name: 'owner' }, { caption: 'Looked after by', name: 'owner' }, 0],
  [{ caption: 'Notes', name: 'allergies' }, { caption: 'Allergies', name: 'allergies' }, 0],
  [{ caption: 'Konto:', name: 't1' }, { caption: 'Konto-Nr.:', name: 't1' }, 0],
  [press('Send invite'), press('Send invitation'), 0],
  [press('more'), press('More actions'), 0],
  [press('Save'), press('Update'), 0],
  [press('Save'), press('Looks good'), 0],
  [press('Pay $25'), press('Refund $25'), 'missing'],
  [press('Save', 'main'), press('Publish', 'main'), 'missing'],
  [press('Save'), { ...press('Zap'), more: { classes: ['btn-danger'] } }, 'missing'],
])('in the same form, %j in place of %j', (taught, now, expected) => {
  expect(chosen(form([taught, city])[0]!, form([now, city]))).toBe(expected);
});

test('a button that stood beside the target never stands in for it', () => {
  const [save] = form([press('Save'), press('Apply'), city]);
  expect(chosen(save!, form([press('Apply'), city]))).toBe('missing');
  expect(chosen(save!, form([press('Apply'), press('Save changes'), city]))).toBe(1);
});

test("another form's field or button is not the target, whatever it says", () => {
  const [email, , save] = form([{ caption: 'Email', name: 'email' }, city, press('Save')]);
  const footer = (caption: string) =>
    form([{ caption: 'Email', name: 'email' }, press(caption)], 'Newsletter', '/news');
  expect(chosen(email!, footer('Join'))).toBe('missing');
  expect(chosen(save!, form([{ caption: 'Opinion' }, press('Submit')], 'Feedback', '/feedback'))).toBe('missing');
});

test('a field under the opposite heading, or a form that is sent somewhere graver, is another', () => {
  expect(chosen(form([city], 'Billing address')[0]!, form([city], 'Shipping address'))).toBe('missing');
  const controls = [press('OK'), city];
  expect(chosen(form(controls, 'Post', '/7/save')[0]!, form(controls, 'Post', '/7/publish'))).toBe('missing');
});

test("one page's only button is not another page's", () => {
  const email = { caption: 'Email', name: 'email' };
  const [next] = form([press('Next'), email], 'Welcome', '/login');
  expect(chosen(next!, form([press('Add'), email, city], 'New contact', '/save'))).toBe('missing');
  expect(chosen(next!, form([press('Submit'), city], 'Where are you?', '/login'))).toBe('missing');
  expect(chosen(next!, form([press('Submit'), email], 'Hello', '/login'))).toBe(0);
});

test.each([
  ['Ann Lee', 'Ann'],
  ['Ann', 'Ann Lee'],
  ['William', 'Williams'],
])('the entry "%s" is not "%s"', (taught, now) => {
  const list = (name: string) =>
    form([{ ...press(name, 'first'), more: { item: { position: '1', count: 2 } } }, press('Bob')]);
  expect(chosen(list(taught)[0]!, list(now))).toBe('missing');
});

test("a row's only field is another once its column means something else", () => {
  const under = (column: string): Target => ({
    ...{ tag: 'input', role: 'textbox', attributes: {} },
    row: { texts: ['Apples'], identity: 'Apples', cell: `column ${column}` },
  });
  expect(chosen(under('quantity'), [under('qty')], ['row.texts.0'])).toBe(0);
  expect(chosen(under('quantity'), [under('discount')], ['row.texts.0'])).toBe('missing');
});

const linkIn = (column: string, id: string, text: string, others: string[]): Target => ({
  ...{ tag: 'a', role: 'link', name: text, text, attributes: { href: `/t/${id}` } },
  group: { fields: [], companions: [] },
  row: {
    ...{ texts: [id, text], identity: id, columns: ['ID', column], cell: `column ${column}` },
    samples: [text, ...others].map((each, index) => [`${index}`, each]),
  },
});

test.each([
  ['Subject', 'Refund request', 'Cannot sign in', [], 0],
  ['About', 'Parcel damaged', 'Wrong size', ['Late again', 'No invoice'], 0],
  ['Status', 'Active', 'Inactive', ['Inactive', 'Active'], 'missing'],
  ['Next', 'Approve claim', 'Pay claim', ['Pay claim', 'Archive claim'], 'missing'],
  ['Subject', 'Parcel damaged', 'Delete', [], 'missing'],
])('under %s, the link "%s" of another row as "%s"', (column, taught, now, others, expected) => {
  const rows = [linkIn(column, '18', now, []), linkIn(column, '12', taught, [])];
  expect(chosen(linkIn(column, '18', taught, others), rows, ['row.texts.0', 'row.identity'])).toBe(expected);
});

test('a name that is set apart from its details is found whatever they are', () => {
  const room = (lead: string, rest: string): Target => ({ tag: 'div', attributes: {}, lead, text: `${lead} ${rest}` });
  const asked = { ...room('Lisbon', '6 seats'), text: 'Oslo', detailed: true };
  expect(chosen(asked, [room('Oslo Annex', '6 seats'), room('Oslo', '4 seats')], ['text'])).toBe(1);
  expect(chosen(asked, [room('Oslo Annex', '6 seats')], ['text'])).toBe('missing');
});

test("a menu's link is not the form's button that had its words", () => {
  const [search] = form([press('Search'), city]);
  const link = { ...search!, tag: 'a', role: 'link', attributes: { href: '/search' } };
  expect(chosen(search!, [link, ...form([press('Find'), city])])).toBe(1);
});

test('a name is found under a header that has moved and is reworded', () => {
  const inRow = (texts: string[], columns: string[]) => ({
    ...form([press('Delete')])[0]!,
    row: { texts, columns, places: ['cell 1 of 2', 'cell 2 of 2'] },
  });
  const now = [inRow(['Chair', 'Desk'], ['Goes with', 'Item']), inRow(['Desk', 'Chair'], ['Goes with', 'Item'])];
  expect(chosen(inRow(['Chair', 'Desk'], ['Product', 'Pairs with']), now, ['row.texts.0'])).toBe(1);
});

test("an added article changes nothing, on another record's page too", () => {
  const page = (caption: string, heading: string) => form([press(caption)], heading, `/${heading}`);
  expect(chosen(page('Close ticket', 'Jam')[0]!, page('Close this ticket', 'Leak'))).toBe(0);
});

test('two that fit are a tie, though one has the taught classes', () => {
  const styled = (classes: string[]) => ({ ...press('Save'), more: { classes } });
  expect(chosen(form([styled(['main']), city])[0]!, form([styled(['main']), styled(['plain']), city]))).toBe('tied');
  expect(chosen(form([press('Save'), city])[0]!, form([press('Submit'), press('Update'), city]))).toBe('tied');
});

test('an icon is known by its drawing or its name, and may become a word', () => {
  const icon = (icon: string, drawing: string) => ({
    ...press(''),
    more: { name: undefined, text: undefined, icon: [icon], drawing: [drawing] },
  });
  const bar = (...controls: Control[]) => form([...controls, press('Help')]);
  const [bin] = bar(icon('fa-trash', 'M1'));
  expect(chosen(bin!, bar(icon('css-a', 'M2'), icon('css-b', 'M1')))).toBe(1);
  expect(chosen(bin!, bar(icon('bi-pencil', 'M3'), icon('bi-trash3', 'M4')))).toBe(1);
  expect(chosen(bin!, bar(press('Edit'), press('Delete')))).toBe(1);
  expect(chosen(bin!, bar(icon('css-a', 'M2')))).toBe('missing');
  expect(chosen(bin!, bar(icon('fa-archive', 'M1')))).toBe('missing');
});

test('rows that were seen in teaching show where the names have gone in a table with no headers', () => {
  const places = ['cell 1 of 2', 'cell 2 of 2'];
  const samples = [
    ['Bob', 'Max'],
    ['Cy', 'Max'],
  ];
  const taught = { texts: ['Ann', 'Max'], identity: 'Ann', places, samples };
  const rows = [
    ['Ann', 'Bob'],
    ['Max', 'Cy'],
    ['Max', 'Ann'],
  ].map((texts) => ({ texts, places }));
  const inRow = (row: Target['row']) => ({ ...form([press('Delete')])[0]!, row });
  expect(chosen(inRow(taught), rows.map(aligner(taught, [0], rows)).map(inRow), ['row.texts.0'])).toBe(2);
});

/** Each control's name in code, then the captions that it may go by. */
const wordings = [
  ['first', 'First name', 'Given name', 'Forename'],
  ['last', 'Surname', 'Last name', 'Family name'],
  ['phone', 'Phone', 'Telephone', 'Phone number'],
  ['fax', 'Fax', 'Fax number'],
  ['email', 'Email', 'E-mail address', 'Your email'],
  ['backup_email', 'Backup email', 'Alternative email'],
  ['billing_city', 'Billing city', 'Billing town'],
  ['shipping_city', 'Shipping city', 'Delivery town'],
  ['!save', 'Save', 'Save changes', 'Submit', 'Update'],
  ['!draft', 'Save draft', 'Save as draft'],
  ['!publish', 'Publish', 'Publish now'],
  ['!delete', 'Delete', 'Remove'],
  ['!archive', 'Archive', 'Archive contact'],
];

test('no redesign picks a wrong control, and one that keeps the target finds it', async () => {
  const design = fc.record({
    shown: fc.shuffledSubarray([...wordings.keys()], { minLength: 2 }),
    words: fc.array(fc.nat(), { minLength: wordings.length, maxLength: wordings.length }),
  });
  const naming = fc.constantFrom('telling', 'by place', 'none');
  const outcomes = { kept: 0, found: 0 };
  await fc.assert(
    fc.property(design, design, naming, fc.boolean(), fc.nat(), (before, after, names, sameFields, pick) => {
      const build = ({ shown, words }: typeof before) =>
        form(
          shown.map((key, place) => {
            const [code, ...captions] = wordings[key]!;
            const button = code!.startsWith('!') || undefined;
            const name = button ? undefined : { telling: code, 'by place': `f${place}`, none: undefined }[names];
            return { caption: captions[words[key]! % captions.length]!, name, id: 'abcdefghijklm'[place], button };
          }),
        );
      const now = sameFields ? { ...after, shown: before.shown.toReversed() } : after;
      const place = pick % before.shown.length;
      const right = now.shown.indexOf(before.shown[place]!);
      const choice = chosen(build(before)[place]!, build(now));
      if (typeof choice === 'number') expect(choice).toBe(right);
      outcomes.kept += Number(sameFields);
      outcomes.found += Number(sameFields && choice === right);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(outcomes.found / outcomes.kept).toBeGreaterThan(0.95);
});
