/** What English captions mean. Each line is one sense, and a phrase may have several. */

function senses(lines: string): string[][] {
  return lines
    .trim()
    .split('\n')
    .map((line) => line.trim().split(', '));
}

/** What a button does, when another button could hardly do harm by standing in for it. */
export const lightVerbs = senses(`
  save, submit, update, apply, confirm, store, done, ok, okay, finish, complete, commit, set
  add, create, new, insert, make, compose, write
  search, find, go, look up, lookup, filter
  next, continue, proceed, forward, go on
  edit, modify, change, update, amend, revise
  view, open, show, see, details, read, inspect
  select, choose, pick, use
  start, begin, get started, launch
  sign in, log in, login, signin, log on, logon
  sign up, signup, register, join, enrol, enroll, create account, subscribe
  book, reserve, schedule
  log, record, file, raise, report
  request, ask
  upload, attach
  refresh, reload
  close, dismiss, hide
`);

/** What a button does, when it must never be done unasked. */
export const weightyVerbs = senses(`
  delete, remove, trash, bin, erase, destroy, löschen, entfernen, supprimer, eliminar, borrar, elimina, verwijderen
  purge, wipe, empty
  discard, abandon
  cancel, never mind, abbrechen, annuler, cancelar
  reset, clear, start over
  undo, revert, roll back, rollback
  back, go back, previous, prev
  publish, go live, make public, release, veröffentlichen, publier, publicar
  send, send off, post, dispatch
  email, notify, broadcast
  share, invite
  forward
  archive
  restore, recover, reinstate
  approve, accept, authorise, authorize
  reject, decline, deny, refuse
  pay, make payment, charge
  buy, purchase, order, place order, complete purchase, complete order, confirm order, submit order
  checkout, check out
  refund, reimburse
  transfer, withdraw
  donate
  upgrade
  downgrade
  renew, extend
  enable, activate, turn on, switch on
  disable, deactivate, turn off, switch off
  suspend, block, ban, lock, freeze
  stop, terminate, end, kill, shut down, abort
  pause, hold, snooze, postpone, defer
  restart, reboot
  run, execute
  deploy
  install
  revoke, void
  leave, quit, exit
  sign out, log out, logout, signout, log off
  copy, duplicate, clone
  move
  merge
  rename
  replace, overwrite
  export, download
  import
  print
  preview
  assign, reassign
  escalate
  resolve
  reopen
  finalise, finalize
  ship, fulfil, fulfill
  flag
  skip
`);

/** These go ahead with whatever the form or the question is about. */
export const neutralVerbs = 'submit, confirm, ok, okay, done, go, yes, continue, proceed, finish, complete'.split(', ');

/** Words that make another act of the same verb. */
export const turningWords = senses(`
  all, every, everything, everyone
  not, no, don t, never, without
  draft, later
  permanently, forever
  copy, duplicate
  template
  another, again
  approval, review
  wishlist, wish list, favourite, favorite
  spam, junk
  test
  selected
`);

export const nouns = senses(`
  first name, firstname, given name, givenname, forename, christian name, fname
  last name, lastname, surname, family name, familyname, lname
  middle name
  name, full name, fullname
  nickname, display name, alias
  username, user name, login, user id, login name
  password, passphrase, passcode
  email, e mail, mail, email address, e mail address
  phone, telephone, tel, phone number, telephone number, contact number
  mobile, cell, cellphone, mobile number, mobile phone, cell phone
  fax, fax number
  pager
  website, web site, url, homepage, web address, link
  address, street, street address
  city, town
  postcode, post code, postal code, zip, zip code, zipcode
  state, province, county, region
  country, nation
  location, place, venue, where
  company, organisation, organization, business, employer, firm, company name, organisation name, organization name
  department, dept, team, division
  role, position, job title, job
  customer, client
  supplier, vendor
  user, member, person, people
  employee, staff
  assignee, assigned to, assign to, owner
  manager, supervisor
  title, subject, headline, heading, summary, topic
  note, comment, remark
  message, body, text, content
  description
  reason, why
  quantity, qty, how many, count, unit
  amount, sum, total
  price, cost
  discount
  tax, vat
  salary, wage
  budget
  currency
  coupon, voucher, promo code, discount code, coupon code, voucher code
  reference, ref
  date, day, when
  due, due date, deadline, due by, due on
  birthday, date of birth, birth date, dob, born
  age
  time
  hour, duration
  category, type, kind
  tag, label
  priority, urgency, importance, severity
  status, state
  colour, color
  size
  weight
  height
  width
  language
  search, find, query, keyword, filter
  cart, basket, bag, trolley
  setting, preference, option
  product, item, article
  task, todo, to do
  ticket, issue
  invoice, bill
  booking, reservation
  invite, invitation
  photo, picture, image
  help, support
  newsletter, news, mailing list
  billing, invoicing, invoice
  shipping, delivery
  backup, alternative, alternate, secondary
  confirm, repeat, retype
  start, begin, from
  end, finish, until
`);

/** Not the same thing, but one field may well go by either. */
export const kindredNouns = senses(`
  email, address, username
  phone, mobile
  name, title, company, customer, supplier, user, employee, product, task, ticket, nickname, tag, description
  title, note, message, description, reason
  title, role
  amount, quantity
  amount, price, budget
  date, due, time, start, end
  time, hour
  location, address
  location, city
  location, state
  location, country
  category, department, tag, topic
  assignee, user, employee
`);

/** Things that come in sets, of which one is never another. A slash parts the names of one of them. */
export const contrasts = senses(`
  billing/invoice/invoicing, shipping/delivery
  sender/from, recipient/to, cc, bcc
  start/begin/from/arrival/check in, end/until/to/departure/check out
  outbound/departure, inbound/return
  origin/source/pickup, destination/target/dropoff
  home/personal, work/business/office
  public/external, private/internal
  primary/main, secondary/backup
  new, old/current
  first, last, middle, second
  min/minimum, max/maximum
  net, gross
  debit, credit
  adult, child/children, infant
  daily, weekly, monthly, yearly/annual
  email, sms
  read, unread, write
  up, down
  left, right
  on, off
  in, out
  yes, no
  live/production, test/staging/sandbox
`);

/** A heading may also be a record's name, so fewer words are trusted to tell two sections apart. */
export const sectionContrasts = senses(`
  billing/invoice address/invoicing, shipping/delivery
  sender, recipient
  outbound, inbound/return
  pickup, dropoff/drop off
  home address/home contact, work address/work contact/business address
  primary, secondary/emergency
`);

/** Words that make a field another one beside the plain one. */
export const otherWords = senses(`
  confirm, confirmation, repeat, retype, again, verify
  backup, secondary, second, alternative, alternate, other, additional, recovery
  emergency, friend, manager, spouse, partner, parent, guardian, referrer, kin
  old, previous, former, maiden
  not, no, don t, never, without, opt out
`);

/** All that a button says when it only opens a menu. */
export const menuWords = new Set('more action actions option options menu overflow show open toggle row'.split(' '));

/** What a row's button may call its own record. */
export const recordWords =
  'record entry row item user employee customer contact supplier task ticket invoice order booking project file note post page';

export const fillers = new Set(
  `a an the your my our this that these it its s me us you i we please enter optional required here now of for to as
   is are what which and or then with change changes detail details info information form number nr num nummer numéro numero número`.split(
    /\s+/,
  ),
);

/** What the names of pictures stand for. */
export const pictureWords = new Map(
  senses(`
    delete, trash, trashcan, bin, garbage, del, 🗑
    edit, pencil, pen, ✎, ✏, ✐, 🖉
    add, plus, +, ＋, ➕
    close, times, xmark, cross, ×, ✕, ✖, ✗
    search, magnifier, magnifying, 🔍, 🔎
    save, floppy, 💾
    view, eye, visibility, 👁
    print, printer, 🖨
    send, plane
  `).flatMap(([verb = '', ...names]) => names.map((name) => [name, verb])),
);
