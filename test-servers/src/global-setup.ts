import { existsSync, renameSync, writeFileSync } from "node:fs";
import { installLine, installMissing } from "./install.ts";
import { temporaryFolder } from "./janitor.ts";
import { givenUrl, KINDS, type Kind, urlVariable } from "./kinds/index.ts";
import { isInstalled } from "./programs.ts";
import { type Server, startServer } from "./server.ts";
import { letter, MAILBOX } from "./shared.ts";

const ALL = Object.keys(KINDS) as Kind[];

function report(untested: Kind[], skipped: Kind[]) {
  const installable = [...new Set([...untested, ...skipped])].filter((kind) => KINDS[kind].recipe);
  const required = untested.filter((kind) => !KINDS[kind].optional);
  for (const kind of untested) console.error(`NOT TESTED: ${kind}. Give a throwaway server in ${urlVariable(kind)}.`);
  for (const kind of skipped) console.error(`NOT TESTED: the cases that start a ${kind} server of their own.`);
  if (installable.length > 0) console.error(`To install the servers: ${installLine(installable)}`);
  if (process.env.CI === "true" && required.length > 0) {
    console.error(`The run fails, because CI=true and it did not test ${required.join(", ")}.`);
    process.exitCode = 1;
  }
}

/** Vitest's global setup. It starts each shared server when a test file first asks for it. */
export default function setup() {
  installMissing(ALL.filter((kind) => !givenUrl(kind)));
  const { folder: mailbox, remove } = temporaryFolder("mailbox");
  process.env[MAILBOX] = mailbox;
  const urls = new Map<Kind, Promise<string | undefined>>();
  const servers: Server[] = [];
  const untested: Kind[] = [];

  async function provide(kind: Kind) {
    const behind = KINDS[kind].upstream;
    const upstream = behind && (givenUrl(behind) ?? (await urlOf(behind)));
    if (!isInstalled(kind) || (behind && !upstream)) return void untested.push(kind);
    const server = await startServer(kind, { upstream });
    servers.push(server);
    return server.url;
  }

  function urlOf(kind: Kind): Promise<string | undefined> {
    const known = urls.get(kind);
    if (known) return known;
    const url = provide(kind);
    urls.set(kind, url);
    const answer = (content: object) => {
      const path = letter(mailbox, kind, "answer");
      writeFileSync(`${path}.draft`, JSON.stringify(content));
      renameSync(`${path}.draft`, path);
    };
    url.then(
      (url) => answer({ url }),
      (error) => answer({ error: error.message }),
    );
    return url;
  }

  const kindsThatAre = (subject: "wanted" | "skipped") =>
    ALL.filter((kind) => existsSync(letter(mailbox, kind, subject)));
  const poll = setInterval(() => kindsThatAre("wanted").forEach(urlOf), 50);

  return async () => {
    clearInterval(poll);
    await Promise.allSettled(urls.values());
    await Promise.all(servers.map((server) => server.destroy()));
    const skipped = kindsThatAre("skipped").filter((kind) => KINDS[kind].recipe && !untested.includes(kind));
    remove();
    report(untested, skipped);
  };
}
