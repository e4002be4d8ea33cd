import { startPageUrl } from '@watch-and-learn/contracts';
import { nowhere } from '../network/address-guard.ts';

const disabledFeatures = [
  // Playwright relies on these being off.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'PaintHolding',
  // These call Google, or put offers over the page.
  'AimEnabled',
  'AutofillServerCommunication',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
  'Translate',
  // Gives each page of a site a new frame and compositor, to which DevTools then sends all its scripts again.
  'RenderDocument',
  // Each of these keeps a renderer process in memory.
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];

interface FlagOptions {
  profile: string;
  proxy: string;
  sandbox: boolean;
  /** Free bytes in /dev/shm. */
  sharedMemory: number;
}

/** Tabs crash when /dev/shm fills, and a container's is 64 MiB by default. Below this, Chromium uses /tmp instead. */
const enoughSharedMemory = 256 * 2 ** 20;

export function chromiumFlags(options: FlagOptions): string[] {
  return [
    `--user-data-dir=${options.profile}`,
    ...(options.sandbox ? [] : ['--no-sandbox']),
    // Together these keep Chromium running when its last window closes.
    '--remote-debugging-pipe',
    '--no-startup-window',

    // Every connection goes through the address guard, which also resolves every name.
    `--proxy-server=${options.proxy}`,
    '--proxy-bypass-list=<-loopback>',
    '--disable-quic',

    '--disable-background-networking',
    '--disable-breakpad',
    '--disable-component-extensions-with-background-pages',
    '--disable-component-update',
    '--disable-default-apps',
    '--disable-extensions',
    '--disable-field-trial-config',
    '--disable-sync',
    '--metrics-recording-only',
    // These services have no switch.
    `--component-updater=url-source=https://${nowhere}/`,
    `--gaia-url=https://${nowhere}/`,
    `--gcm-checkin-url=https://${nowhere}/`,
    `--disable-features=${disabledFeatures.join(',')}`,
    '--enable-features=SkipListAccountsWithoutGaiaCookies',

    // Nothing of Chromium's own asks for attention.
    '--test-type',
    '--no-first-run',
    '--no-default-browser-check',
    '--deny-permission-prompts',
    '--disable-hang-monitor',
    '--disable-prompt-on-repost',
    '--disable-search-engine-choice-screen',
    '--password-store=basic',

    // A page behaves the same whoever drives it, and whether or not it is in front.
    '--allow-pre-commit-input',
    '--disable-back-forward-cache',
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-popup-blocking',
    '--disable-renderer-backgrounding',
    // Without the pickers for this machine's files, a page falls back on a file field and a download.
    '--disable-blink-features=AutomationControlled,FileSystemAccessLocal',

    ...(options.sharedMemory >= enoughSharedMemory ? [] : ['--disable-dev-shm-usage']),
    '--disable-gpu',
    '--disable-smooth-scrolling',
    '--force-color-profile=srgb',
    '--mute-audio',
    '--start-maximized',
  ];
}

/** The profile's `Preferences` file. */
export const preferences = {
  newtab_page_location_override: startPageUrl,
  // Chromium's own frame has a button that minimises the window, and nothing here could bring it back.
  browser: { custom_chrome_frame: false, enable_spellchecking: false },
  // Otherwise closing the last window signs the person out of every site.
  session: { restore_on_startup: 1 },
  bookmark_bar: { show_on_all_tabs: false },
  // A PDF in Chromium's viewer could be neither saved nor read.
  plugins: { always_open_pdf_externally: true },
  download_bubble: { partial_view_enabled: false },
  credentials_enable_service: false,
  autofill: { profile_enabled: false, credit_card_enabled: false },
  translate: { enabled: false },
  signin: { allowed: false, allowed_on_next_startup: false },
  safebrowsing: { enabled: false },
  search: { suggest_enabled: false },
  alternate_error_pages: { enabled: false },
  net: { network_prediction_options: 2 },
  // UDP would go around the address guard.
  webrtc: { ip_handling_policy: 'disable_non_proxied_udp' },
};
