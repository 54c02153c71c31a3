import { once } from "node:events";
import { createServer } from "node:http";

/**
 * A web server on a port of its own, which makes it a host of its own. `answer` gets the request's number, from 1, and
 * may give a status and headers.
 */
export async function startHost(answer = (_number) => undefined) {
  const log = [];
  const server = createServer(async (request, response) => {
    const number = log.push({ path: request.url, at: Date.now(), agent: request.headers["user-agent"] });
    const [status, headers] = (await answer(number)) ?? [200, { "content-type": "text/html" }];
    response.writeHead(status, headers).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = (path) => `http://127.0.0.1:${server.address().port}/${path}`;
  return { log, url, urls: (length) => Array.from({ length }, (_, index) => url(index)) };
}
