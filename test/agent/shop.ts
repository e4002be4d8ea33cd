import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const pages: Record<string, string> = {
  '/': `<h1>Corner shop</h1><p>Open until 19:30</p>
    <form method="post" action="/order">
      <label>Item <input name="item" autofocus></label> <button>Order</button>
    </form>`,
  '/sign-in': `<h1>Sign in</h1>
    <form method="post" action="/session">
      <label>User <input name="user"></label> <label>Password <input name="password" type="password" autofocus></label>
      <button>Sign in</button>
    </form>`,
  '/offer': `<h1>Offer</h1><button id="take" onclick="fetch('/taken', { method: 'POST' })">Take it</button>
    <script>
      fetch('/redraw').then(() => {
        const fresh = document.getElementById('take').cloneNode(true);
        document.getElementById('take').replaceWith(fresh);
        fetch('/redrawn', { method: 'POST' });
      });
    </script>`,
  '/catalogue': `<h1>Catalogue</h1><button onclick="this.textContent = 'Turn page ' + (window.page = (window.page ?? 0) + 1)">Turn page 0</button>
    ${Array.from({ length: 150 }, (_, index) => `<p>Article ${index} is a fine thing to have about the house.</p>`).join('')}`,
};

/** A small site that keeps what was posted to it. */
export async function startShop() {
  const posts: Record<string, string>[] = [];
  const redraw = Promise.withResolvers<void>();
  const server = createServer(async (request, response) => {
    const path = request.url!;
    if (request.method === 'POST')
      posts.push({ path, ...Object.fromEntries(new URLSearchParams(await text(request))) });
    if (path === '/redraw') await redraw.promise;
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html><title>Shop</title>${pages[path] ?? '<h1>Thank you</h1>'}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts,
    /** Makes the offer page replace its button with a copy. */
    redraw: redraw.resolve,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
