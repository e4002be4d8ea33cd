import { fixture } from '../../test/routines/harness/fixture.ts';
import type { Task } from '../../test/routines/harness/task.ts';

export type Supplier = Record<'name' | 'code' | 'street' | 'city' | 'country', string>;

/** A page that stays after its write may yet show an error, so it is watched for longer than a new one. */
export type Saving = 'by posting' | 'in place';

const rows = Array.from({ length: 20 }, (_, row) => `<tr><td>Supplier ${row}<td>${row * 7}<td>Leeds`).join('');
const fields = ['Name', 'Code', 'Street', 'City'].map(
  (label) => `<p><label>${label} <input name="${label.toLowerCase()}"></label>`,
);
const form = `<h1>New supplier</h1><form method="post" action="/save">${fields.join('')}
  <p><label for="country">Country</label>
    <select id="country" name="country"><option>England<option>France<option>Wales</select>
  <p><label><input type="checkbox" name="approved"> Approved</label>
  <p><button>Save</button></form><p role="status"></p>`;
const saveInPlace = `<script>document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  await save(Object.fromEntries(new FormData(event.target)));
  document.querySelector('[role=status]').textContent = 'Your changes were saved.';
}</script>`;

/** Ten steps: an address, two links, four fields, a select, a box and Save. The site answers at once. */
export function supplierTask(saving: Saving): Task {
  return {
    name: 'a new supplier',
    start: fixture({
      '/': () => '<h1>Purchasing</h1><nav><a href="/orders">Orders</a> <a href="/suppliers">Suppliers</a></nav>',
      '/suppliers': () => `<h1>All suppliers</h1><p><a href="/new">New supplier</a></p><table>${rows}</table>`,
      '/new': () => (saving === 'in place' ? form + saveInPlace : form),
    }),
    values: { name: 'Acme', code: '4208', street: 'Dock Road', city: 'Cardiff', country: 'Wales' },
    wording: ({ name, code, street, city, country }) =>
      `Add ${name} with code ${code} at ${street} in ${city}, ${country}`,
    async teach(person, values): Promise<void> {
      const { country, ...typed } = values as Supplier;
      await person.click('[href="/suppliers"]');
      await person.click('[href="/new"]');
      for (const [name, value] of Object.entries(typed)) await person.fill(`[name=${name}]`, value);
      await person.choose('select', country);
      await person.click('[name=approved]');
      await person.click('button');
    },
    expected: (values) => [{ ...values, approved: 'on' }],
    trials: [],
  };
}
