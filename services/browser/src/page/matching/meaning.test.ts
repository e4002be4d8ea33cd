import { expect, test } from 'vitest';
import { relateCommands, relateLabels } from './meaning.ts';

const pairs = (text: string) =>
  text
    .trim()
    .split(/\s*[;\n]\s*/)
    .map((pair) => pair.split(' > '));

test.each(
  Object.entries({
    same: `Save > Save changes; Save > Submit; Save > Update; Sign in > Log in; Delete > Remove; Delete > Yes, delete
      Add to cart > Add to basket; Search > Find; Next > Continue; Place order > Buy now; Delete > Move to trash
      Sign up > Create account; Book > Reserve now; Delete > Confirm delete`,
    wider: 'Save > Save supplier; Save > Save order; New note > New; Delete > Delete account; Send > Send message',
    neutral: `Add > Save; Place order > Submit; Delete > OK; Delete > Yes; Submit > Send; Save > Create contact
      Send message > Submit; Register > Submit`,
    unknown: 'Add user > Add group; Save > Looks good; My orders > Order history; Save > Save and close',
    opposed: `Save > Publish; Publish > Submit; Archive > Delete; Save > Save draft; Save > Save and publish; Save > Send
      Follow > Unfollow; Delete > Delete all; Delete > Delete permanently; Approve > Reject; Cancel > OK; Edit > View
      Continue > Place order; Cancel order > Order; Add to cart > Add to wishlist; Add to cart > Buy now; Save > Don't save
      Invoice 12 > Invoice 13; Move up > Move down; Sign in > Sign up; Save > Submit for approval; Speichern > Löschen
      Sign in > Sign out; Enable > Disable; Save > Close; Next > Back; Confirm > Confirm and pay`,
  }).flatMap(([likeness, text]) => pairs(text).map(([taught, found]) => [taught!, found!, likeness])),
)('the button "%s" against "%s" is %s', (taught, found, likeness) => {
  expect(relateCommands(taught, found).likeness).toBe(likeness);
});

test.each(
  Object.entries({
    same: `Surname > Last name; E-mail > Your email address *; Town: > City; Qty > Quantity; ZIP code > Postcode
      Notes > Comments (optional); Billing address > Invoice address; Due date > Deadline; lastName > family_name`,
    wider: 'Name > Supplier name; Ticket title > Subject; Address > Shipping address',
    unknown: 'Phone > Mobile; Quantity > Amount; Notes > Anything else?; Name > Customer',
    opposed: `Phone > Fax; First name > Last name; Billing city > Shipping city; Email > Confirm email; Email > Phone
      Email > Manager's email; Start date > End date; Price > Discount; Address line 1 > Address line 2; To > Cc
      New password > Current password; Supplier name > Supplier address; Subscribe > Do not subscribe; City > Country`,
  }).flatMap(([likeness, text]) => pairs(text).map(([taught, found]) => [taught!, found!, likeness])),
)('the label "%s" against "%s" is %s', (taught, found, likeness) => {
  expect(relateLabels(taught, found).likeness).toBe(likeness);
});
