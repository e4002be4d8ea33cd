/** Scripts that the stage adds to pages. They are text, since they run among a page's own. */

/** Answers over a WebSocket, which no recorder takes for one of the page's requests. Same-origin frames need none. */
export const eyes = `<script>if (!frameElement) {
  const socket = new WebSocket('ws://' + location.host + '/stage/eyes');
  const all = (root, selector) => [...root.querySelectorAll('*')].flatMap((each) => [
    ...(each.matches(selector) ? [each] : []),
    ...(each.shadowRoot ? all(each.shadowRoot, selector) : []),
    ...(each.contentDocument ? all(each.contentDocument, selector) : []),
  ]);
  const textOf = (element) => (element.innerText ?? element.textContent).replace(/\\s+/g, ' ').trim().toLowerCase();
  const fitting = (root, { css, text, exact }) => all(root, css).filter((each) =>
    each.checkVisibility({ visibilityProperty: true }) && each.getBoundingClientRect().width > 0 &&
    (text === undefined || (exact ? textOf(each) === text.toLowerCase() : textOf(each).includes(text.toLowerCase()))));
  const find = (place) => {
    const roots = place.within ? [find(place.within)].filter(Boolean) : [document];
    const exact = roots.flatMap((root) => fitting(root, { ...place, exact: true }));
    return (exact.length > 0 ? exact : roots.flatMap((root) => fitting(root, place))).at(place.index ?? 0);
  };
  const drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const boxOf = (element) => {
    let { x, y, width, height } = element.getBoundingClientRect();
    for (let frame = element.ownerDocument.defaultView.frameElement; frame; frame = frame.ownerDocument.defaultView.frameElement) {
      x += frame.getBoundingClientRect().x + frame.clientLeft;
      y += frame.getBoundingClientRect().y + frame.clientTop;
    }
    return { x, y, width, height };
  };
  const locate = async (place) => {
    const element = !document.hidden && find(place);
    if (!element) return undefined;
    if (element.getBoundingClientRect().height < innerHeight) element.scrollIntoViewIfNeeded();
    const before = boxOf(element);
    await drawn();
    const box = boxOf(element);
    if (!element.isConnected || JSON.stringify(box) !== JSON.stringify(before)) return undefined;
    if (top !== self) return { ...box, inFrame: location.origin };
    const border = (outerWidth - innerWidth) / 2;
    return { ...box, x: box.x + screenX + border, y: box.y + screenY + outerHeight - innerHeight - border, edge: element.clientLeft };
  };
  let inputs = 0;
  const count = (view) => ['mouseup', 'keyup'].forEach((type) => view.addEventListener(type, () => inputs++, true));
  count(window);
  socket.onmessage = async ({ data }) => {
    const { id, place, code } = JSON.parse(data);
    const answer = code ? Promise.resolve().then(() => (0, eval)(code)) : place ? locate(place) : inputs;
    socket.send(JSON.stringify({ id, value: await Promise.resolve(answer).catch(() => undefined) }));
  };
}
document.currentScript.remove()</script>`;

/** Covers each top page until it is dismissed. A button that does more than dismiss it tells the stage. */
export function bannerScript(banner: object) {
  return `<script>if (top === self && !sessionStorage.bannerSeen) addEventListener('DOMContentLoaded', () => {
    const { text, buttons, traps, dialog } = ${JSON.stringify(banner)};
    const cover = document.createElement('div');
    cover.style = 'position:fixed;inset:0;z-index:2147483000;background:#0008;display:grid;place-items:center';
    const box = cover.appendChild(document.createElement('div'));
    box.style = 'background:white;color:black;padding:2em';
    if (dialog) box.role = 'dialog';
    box.appendChild(document.createElement('p')).textContent = text;
    for (const caption of buttons) {
      const button = box.appendChild(document.createElement('button'));
      button.textContent = caption;
      button.onclick = () => {
        if (traps.includes(caption)) fetch('/stage/trap?' + caption);
        sessionStorage.bannerSeen = 1;
        cover.remove();
      };
    }
    document.body.append(cover);
  });
  document.currentScript.remove()</script>`;
}
