import { type PasswordLink, type Settings, SettingsError } from '@watch-and-learn/contracts';
import { createTransport } from 'nodemailer';
import type { Logger } from 'pino';

/** An administrator waits for the outcome. */
const patienceMilliseconds = 10_000;

const wording = {
  invitation: {
    subject: 'You are invited to Watch and Learn',
    opening: 'You have been given an account on Watch and Learn. Choose your password here:',
  },
  reset: {
    subject: 'Reset your Watch and Learn password',
    opening: 'Choose a new password for Watch and Learn here. If you did not ask for this, you need do nothing.',
  },
};

/** Says whether the mail server took it. */
export type MailLink = (link: PasswordLink, path: string) => Promise<boolean>;

/** Links lead to `WL_PUBLIC_URL` alone: a host from a request would let a stranger choose where a reset goes. */
export function createMail(settings: Settings, log: Logger): MailLink | undefined {
  const { WL_SMTP_URL: url, WL_MAIL_FROM: from, WL_PUBLIC_URL: publicUrl } = settings;
  if (!url) return undefined;
  if (!from || !publicUrl) {
    throw new SettingsError(`${from ? 'WL_PUBLIC_URL' : 'WL_MAIL_FROM'} is not set. WL_SMTP_URL needs it.`);
  }
  const transport = createTransport({
    url,
    connectionTimeout: patienceMilliseconds,
    greetingTimeout: patienceMilliseconds,
    socketTimeout: patienceMilliseconds,
  });

  return async ({ kind, email, expiresAt }, path) => {
    const { subject, opening } = wording[kind];
    const closing = `The link works once, until ${new Date(expiresAt).toUTCString()}.`;
    try {
      await transport.sendMail({
        from: { name: 'Watch and Learn', address: from },
        to: email,
        subject,
        text: [opening, new URL(path, publicUrl).href, closing].join('\n\n'),
      });
      return true;
    } catch (error) {
      log.error({ reason: String(error) }, 'The mail server (WL_SMTP_URL) did not take a message.');
      return false;
    }
  };
}
