import { expect, test } from 'vitest';
import { dismissals, onlyDismisses } from './notices.ts';

const notice = (text: string, captions: string, fields: string[] = []) => ({
  text,
  fields,
  controls: captions.split('|').map((caption) => ({ caption })),
});

test.each([
  ['We use cookies.', 'Accept all|Manage choices|Reject all', 'Reject all'],
  ['We use cookies.', 'Accept|Confirm my choices|Necessary only', 'Necessary only'],
  ['We use cookies.', 'Accept|×', '×'],
  ['We use cookies.', 'Settings|Reject and subscribe|Accept all cookies', 'Accept all cookies'],
  ['This site stores cookies. See our privacy policy.', 'Got it', 'Got it'],
  ['We use cookies, and need you to accept our terms.', 'Accept', undefined],
  ['Wir verwenden Cookies.', 'Alle akzeptieren|Alle ablehnen', 'Alle ablehnen'],
  ['Get 10% off!', 'Yes please|No thanks, I like full price', 'No thanks, I like full price'],
  ['How are we doing? Take a two-minute survey.', 'Take the survey|Maybe later', 'Maybe later'],
  ['Scheduled maintenance on Sunday.', 'OK', 'OK'],
  ['Reports have moved to the sidebar.', 'Show me|Dismiss', 'Dismiss'],
  ['Join our newsletter.', 'Subscribe', undefined],
  ['Are you sure?', 'OK|Close', undefined],
  ['Delete Ann?', 'Delete|×', undefined],
  ['Accept the order for 12 cookies?', 'Accept|Reject', undefined],
  ['Send the newsletter to 500 people?', 'Send|Not now', undefined],
  ['Subscribe Ann to the newsletter?', 'Yes|No|×', undefined],
  ['Our terms of service have changed.', 'I agree|Remind me later', undefined],
  ['Welcome back', 'Sign in|×', undefined],
  ['Your session has expired.', 'Close', undefined],
  ['Please show that you are not a robot.', 'Close', undefined],
  ['A contact with this name already exists.', 'Got it', undefined],
  ['The invoice goes out tonight.', 'OK', undefined],
])('"%s" with %s is dismissed by %s', (text, captions, expected) => {
  expect(dismissals(notice(text, captions))[0]?.caption).toBe(expected);
});

test('a notice with a password field, or whose way out leaves the page, is left alone', () => {
  expect(dismissals(notice('Welcome', 'Close', ['password']))).toEqual([]);
  expect(dismissals({ ...notice('We use cookies.', ''), controls: [{ caption: 'Decline', leaves: true }] })).toEqual(
    [],
  );
});

test("a taught click only dismisses when the notice is a passing one, not the task's own dialog", () => {
  const dismisses = (text: string, captions: string) => {
    const shown = notice(text, captions);
    return onlyDismisses(shown, shown.controls[0]!);
  };
  expect(dismisses('We use cookies.', 'Accept all|Reject all')).toBe(true);
  expect(dismisses('Join our newsletter.', 'Subscribe|No thanks')).toBe(false);
  expect(dismisses('Order 1042', 'Close')).toBe(false);
});
