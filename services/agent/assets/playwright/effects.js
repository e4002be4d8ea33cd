import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { setTimeout as pause } from 'node:timers/promises';
import { literally } from './finding.js';

/** How long anything is waited for, in milliseconds. */
export const timeout = Number(process.env.TIMEOUT_MS ?? 30_000);

/** Gives the first truthy result of `look`. */
export async function until(what, look) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await pause(50, undefined, { ref: false })) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited ${timeout} ms in vain for ${what}.`);
}

/** Waits for an action and for all that it should cause. Gives the effects' results. */
export async function causing(action, ...effects) {
  const [, ...results] = await Promise.all([action, ...effects.map((effect) => effect(action))]);
  return results;
}

/** The first event that `fits`, from the start of an action on. */
export async function eventDuring(action, emitter, event, what, fits = () => true) {
  const events = [];
  const note = (each) => events.push(each);
  emitter.on(event, note);
  try {
    await action;
    return await until(what, () => events.find(fits));
  } finally {
    emitter.off(event, note);
  }
}

/** Without regard to the query. A `*` stands for any part of one segment. */
export function isAt(url, address) {
  const { origin, pathname } = new URL(url);
  return new RegExp(`^${address.split('*').map(literally).join('[^/]*')}/?$`, 'i').test(origin + pathname);
}

/** The site accepts a request. `redirects` is for a form that leads on, and is shown again when it is refused. */
export function answered(page, method, address, { operation, redirects } = {}) {
  const fits = (response) =>
    response.request().method() === method &&
    isAt(response.url(), address) &&
    (!operation || `${response.url()} ${response.request().postData()}`.includes(operation));
  return async (action) => {
    const response = await eventDuring(action, page.context(), 'response', `${method} ${address}`, fits);
    if (response.status() >= 400 || (redirects && response.status() < 300)) {
      throw new Error(`The site answered ${method} ${address} with ${response.status()}.`);
    }
    const isJson = response.headers()['content-type']?.includes('json');
    const body = isJson ? await response.json().catch(() => undefined) : undefined;
    if (body?.ok === false || body?.success === false || body?.error || body?.errors?.length > 0) {
      throw new Error(`The site refused ${method} ${address}: ${JSON.stringify(body).slice(0, 300)}`);
    }
  };
}

/** The tab, or a frame in it, goes to the address. Without one it may go anywhere. */
export function arrived(page, address) {
  const fits = (frame) => frame.url().startsWith('http') && (!address || isAt(frame.url(), address));
  return async (action) => {
    const frame = await eventDuring(action, page, 'framenavigated', `${address ?? 'another page'} to open`, fits);
    await frame.waitForLoadState();
    // A page that has moved on already has no status to give.
    const status = await frame
      .evaluate(() => performance.getEntriesByType('navigation')[0]?.responseStatus)
      .catch(() => undefined);
    if (status >= 400) throw new Error(`The site answered ${frame.url()} with ${status}.`);
  };
}

/** The page has had no request under way for this long. One that polls without end is given up on. */
export function quiet(page, milliseconds = 500) {
  return async (action) => {
    const underWay = new Set();
    let busyAt = 0;
    const listeners = Object.entries({
      request: (request) => request.resourceType() !== 'eventsource' && underWay.add(request),
      requestfinished: (request) => underWay.delete(request) && (busyAt = Date.now()),
      requestfailed: (request) => underWay.delete(request) && (busyAt = Date.now()),
    });
    for (const [event, listener] of listeners) page.on(event, listener);
    try {
      await action;
      const began = Date.now();
      const isQuiet = () => underWay.size === 0 && Date.now() - Math.max(began, busyAt) > milliseconds;
      await until('the page to come to rest', () => isQuiet() || Date.now() - began > timeout / 2);
    } finally {
      for (const [event, listener] of listeners) page.off(event, listener);
    }
  };
}

/** Answers these dialogs in turn. One that `says` something else is dismissed, and fails the script. */
export function dialogs(page, ...answers) {
  return async (action) => {
    const waiting = [...answers];
    let unexpected;
    const answer = (dialog) => {
      const { says, accept, text } = waiting.shift() ?? {};
      if (accept === undefined || (says && !says.test(dialog.message()))) unexpected = dialog.message();
      void (accept && unexpected === undefined ? dialog.accept(text) : dialog.dismiss());
    };
    page.on('dialog', answer);
    try {
      await action;
      await until('a dialog', () => waiting.length === 0 || unexpected !== undefined);
    } finally {
      page.off('dialog', answer);
    }
    if (unexpected !== undefined) throw new Error(`The page asked something else: ${unexpected}`);
  };
}

/** Gives the tab that opens. */
export function popup(page) {
  return (action) => eventDuring(action, page.context(), 'page', 'a new tab');
}

/** Gives the path of what is downloaded, or of a PDF that opens in a tab. Each gets a folder of its own. */
export function downloaded(page) {
  return async (action) => {
    const context = page.context();
    let download, pdf;
    const onDownload = (each) => (download ??= each);
    const onPage = (each) => each.once('download', onDownload);
    const onResponse = (response) => {
      const { 'content-type': type = '', 'content-disposition': disposition = '' } = response.headers();
      const isInline = type.includes('pdf') && !disposition.startsWith('attachment');
      if (isInline && response.request().isNavigationRequest() && response.request().method() === 'GET') pdf = response;
    };
    onPage(page);
    context.on('page', onPage).on('response', onResponse);
    try {
      await action;
      await until('a download', () => download ?? pdf);
    } finally {
      context.off('page', onPage).off('response', onResponse);
    }
    const downloads = resolve(process.env.DOWNLOAD_DIR ?? 'downloads');
    await mkdir(downloads, { recursive: true });
    const name = download?.suggestedFilename() ?? `${basename(new URL(pdf.url()).pathname, '.pdf')}.pdf`;
    const path = join(await mkdtemp(join(downloads, 'file-')), basename(name));
    if (download) await download.saveAs(path);
    else await writeFile(path, await (await context.request.get(pdf.url(), { failOnStatusCode: true })).body());
    return path;
  };
}

/** Finds these pieces of text in order, as whole words, with anything between them. */
export function phrase(...pieces) {
  // Scripts with no letter case are left open, since some have no spaces either.
  const letter = '[\\p{Cased}\\p{M}\\p{N}]';
  const edge = (place, piece, guard) => (new RegExp(place, 'u').test(piece) ? guard : '');
  const whole = (piece) =>
    edge(`^${letter}`, piece, `(?<!${letter})`) + literally(piece) + edge(`${letter}$`, piece, `(?!${letter})`);
  return new RegExp(pieces.map((piece) => whole(piece.trim())).join('[^]*'), 'iu');
}

export async function isShown(page, text) {
  const counts = page.frames().map((frame) => frame.getByText(text).filter({ visible: true }).count());
  return (await Promise.allSettled(counts)).some(({ value }) => value > 0);
}

export function expectText(page, text) {
  return until(`the page to show ${text}`, () => isShown(page, text));
}

export function expectNoText(page, text) {
  return until(`the page not to show ${text}`, async () => !(await isShown(page, text)));
}

export function expectAddress(page, text) {
  const forms = (url) => [url, unescape(url), unescape(url.replaceAll('+', ' '))];
  return until(`the address to hold ${text}`, () => forms(page.url()).some((form) => text.test(form)));
}
