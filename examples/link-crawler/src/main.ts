import "./jobwright.config.ts";
import { linksOf } from "./links.ts";
import { saveLinks } from "./save.ts";

const [user, ...addresses] = process.argv.slice(2);
if (!user) fail("Name a user, and then any links to save: node dist/main.js ada https://example.com/");

await saveLinks(user, addresses).catch((error) => fail(error.message));
console.table(linksOf(user), ["url", "status", "detail"]);

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}
