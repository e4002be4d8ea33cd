/**
 * Keeps a person in Control away from this machine's files and programs. Chromium reads policies only from /etc, but a
 * policy does no more than set a preference, and these preferences are obeyed from the profile's own files too. The
 * pages that could change them are among those closed.
 */
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';

const pdfViewer = 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai';

const closedAddresses = {
  // `*` spares some of Chromium's own schemes. Closing `devtools:` also turns its keys and menu items off, where the
  // preference for DevTools would cut our own pipe as well.
  url_blocklist: ['*', 'chrome://*', 'chrome-untrusted://*', 'devtools://*', 'view-source:*', 'javascript://*'],
  url_allowlist: [
    ...['http://*', 'https://*', 'blob:*', 'data:*', 'about:blank', pdfViewer],
    // These then do nothing, where a closed address would replace the page.
    ...['mailto:*', 'tel:*', 'sms:*'],
  ],
};

export const lockedPreferences = {
  policy: closedAddresses,
  incognito: { mode_availability: 1 },
  printing: { enabled: false },
  profile: {
    web_app: { install_by_user_enabled: false },
    // Chromium would ask before a page's second download, and we have limits of our own.
    default_content_setting_values: { automatic_downloads: 1 },
  },
};

const localState = {
  select_file_dialogs: { allowed: false },
  profile: { browser_guest_enabled: false, add_person_enabled: false },
};

/** What Chromium runs to open a download, a folder or another program's link, or to add itself to a desktop. */
const desktopPrograms = ['open', 'email', 'mime', 'settings', 'desktop-menu', 'desktop-icon', 'icon-resource'];

/** Writes what holds beyond the one profile, and gives the environment for Chromium. */
export async function lockDown(userData: string): Promise<Record<string, string>> {
  const [picker, standIns] = [join(userData, 'System Profile'), join(userData, 'bin')];
  await Promise.all([mkdir(picker), mkdir(standIns)]);
  await Promise.all([
    writeFile(join(userData, 'Local State'), JSON.stringify(localState)),
    // The profile picker has a profile of its own. Deleting ours there would give a fresh one, with nothing closed.
    writeFile(join(picker, 'Preferences'), JSON.stringify(lockedPreferences)),
    ...desktopPrograms.map((name) => symlink('/bin/false', join(standIns, `xdg-${name}`))),
  ]);
  return { PATH: [standIns, process.env.PATH].join(delimiter), DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
}
