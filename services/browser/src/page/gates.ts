/** Sign-in forms and CAPTCHAs, which no replay gets past by itself. */
import { type Gate, speaksOfSignIn } from '@watch-and-learn/contracts';
import { controlSelector, isChecked, isField, isShown, isToggle, labelsOf } from './controls.ts';
import { allElements, closest, lineage } from './dom.ts';

const challenge =
  /captcha|turnstile|challenges\.cloudflare|not a (?:ro)?bot|(?:you are|you['’]re|i am|i['’]m) (?:a )?human|unusual traffic/i;
/** A form that sets a CAPTCHA up is not behind one. */
const setting = /key|secret|enable|disable|\buse\b|require\b|show|provider|threshold|honey/i;
const asksForCode = /two.(?:factor|step)|verification code|one.time code|authenticator/i;
const dialogs = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const longestCaption = 40;
/** A page that is there only to ask has no more than these. */
const few = { fields: 3, controls: 10, characters: 600 };

function shown(selector: string): Element[] {
  return allElements().filter((element) => element.matches(selector) && isShown(element));
}

function namesOf(element: Element): string {
  const attributes = ['id', 'name', 'class', 'title', 'src', 'aria-label', 'placeholder'];
  const labels = element.matches('iframe, input') ? labelsOf(element) : [element];
  return [...attributes.map((name) => element.getAttribute(name)), ...labels.map((each) => each.textContent)].join(' ');
}

/** A widget hands its page a token once it is solved. */
function hasToken(): boolean {
  const tokens = document.querySelectorAll<HTMLInputElement>('[name*=captcha-response], [name*=turnstile-response]');
  return [...tokens].some(({ value }) => value);
}

function isUnsolved(widget: Element): boolean {
  if (widget instanceof HTMLIFrameElement) return !widget.src.includes('size=invisible') && !hasToken();
  // A trap for robots is kept out of people's sight.
  const isTrap = closest(widget, '[aria-hidden=true]') !== undefined || widget.getBoundingClientRect().right < 0;
  const words = [widget.getAttribute('name'), ...labelsOf(widget).map((label) => label.textContent)].join(' ');
  if (isTrap || setting.test(words)) return false;
  if (isToggle(widget)) return !isChecked(widget);
  return widget instanceof HTMLInputElement && isField(widget) && widget.value === '';
}

function unsolvedCaptchas(): Element[] {
  return shown('iframe, input, [role=checkbox]').filter((each) => challenge.test(namesOf(each)) && isUnsolved(each));
}

export function hasCaptcha(): boolean {
  return unsolvedCaptchas().length > 0;
}

/** Whether the element's own form has a CAPTCHA that is still to be solved. */
export function isBehindCaptcha(element: Element): boolean {
  const form = closest(element, `form, ${dialogs}`);
  const widgets = unsolvedCaptchas();
  return form !== undefined && !widgets.includes(element) && widgets.some((each) => lineage(each).includes(form));
}

function captionOf(control: Element): string {
  const caption = control instanceof HTMLInputElement ? control.value : (control.ariaLabel ?? control.textContent);
  return caption.trim();
}

export function readGate(): { gate?: Gate; offersSignIn: boolean } {
  const controls = shown(controlSelector);
  const fields = controls.filter((each) => isField(each) && !each.matches('[type=search]'));
  const passwords = fields.filter((each) => each.matches('[type=password]:not([autocomplete=new-password])'));
  const invitations = controls.filter((each) => {
    const caption = isField(each) ? '' : captionOf(each);
    return caption.length <= longestCaption && speaksOfSignIn(caption, 'opening');
  });
  const titles = [document.title, location.pathname, ...shown('h1, h2, legend').map((each) => each.textContent)];
  const popups = shown(dialogs).map((each) => each.textContent);
  const isBare = controls.length <= few.controls && fields.length <= few.fields;
  const prose = isBare ? (document.body?.innerText ?? '') : '';
  const brief = [prose, ...popups].filter((text) => text.length <= few.characters);

  const isTitled = [document.title, ...shown('h1').map((each) => each.textContent)].some((text) =>
    speaksOfSignIn(text),
  );
  const isAddressed = speaksOfSignIn(location.pathname);
  const asksWho = isBare && fields.length === 1 && fields.every((each) => /user|e-?mail|login/i.test(namesOf(each)));
  const hasForm = passwords.length === 1 && (invitations.length > 0 || titles.some((text) => speaksOfSignIn(text)));
  const inDialog = passwords.some((each) => closest(each, dialogs));
  const asks =
    (hasForm && (isTitled || isAddressed || isBare || inDialog)) ||
    (inDialog && popups.some((text) => speaksOfSignIn(text))) ||
    (isTitled && fields.length <= few.fields && invitations.length > 0) ||
    ((isTitled || isAddressed) && asksWho) ||
    (isBare && fields.length > 0 && titles.some((text) => asksForCode.test(text))) ||
    (invitations.length > 0 && brief.some((text) => /session (?:has )?(?:expired|timed out|ended)/i.test(text)));

  const asksForProof = fields.length <= 1 && !hasToken() && brief.some((text) => challenge.test(text));
  const gate = hasCaptcha() || asksForProof ? 'captcha' : asks ? 'sign-in' : undefined;
  return { gate, offersSignIn: asks || hasForm || invitations.length > 0 };
}
