import { program } from "commander";
import { rebuild, upload } from "./actions.ts";
import { samplePhoto } from "./image.ts";
import app from "./jobwright.config.ts";
import { seed } from "./seed.ts";

function command(usage: string, description: string, act: (argument: string) => unknown): void {
  program
    .command(usage)
    .description(description)
    .action(async (argument) => console.log((await act(argument)) ?? "Done."));
}

const wholeNumber = (typed: string) =>
  /^\s*\d+\s*$/.test(typed) ? Number(typed) : program.error(`${JSON.stringify(typed)} is not a whole number.`);

const find = async (id: string) =>
  (await app.batches.get(id)) ??
  program.error(`There is no rebuild ${JSON.stringify(id)}. Give the id that rebuild printed.`);

command("seed <count>", "add sample photos, 1% of them corrupt", (count) => seed(wholeNumber(count)));
command("rebuild", "make every thumbnail anew, and print the rebuild's id", async () => (await rebuild()).id);
command("upload", "add one sample photo, and print its id", () => upload(samplePhoto(128)));
command("pause", "stop working on photos", () => app.queues.pause("photos"));
command("resume", "go on", () => app.queues.resume("photos"));
command("resize <slots>", "set how many jobs each worker runs at once", async (slots) => {
  const workers = await app.workers.list();
  for (const { id } of workers) await app.workers.resize(id, wholeNumber(slots));
  return `Workers resized: ${workers.length}`;
});
command("progress <id>", "show how far a rebuild has got", async (id) => {
  const { state, total, pending, progress } = await (await find(id)).status();
  return `${state}: ${total - pending} of ${total} jobs have ended (${Math.floor(progress * 100)}%)`;
});
command("cancel <id>", "cancel the rest of a rebuild", async (id) =>
  (await (await find(id)).cancel()) ? "Cancelled." : "It had ended already.",
);

await program.parseAsync().catch((error) => program.error(error.message));
